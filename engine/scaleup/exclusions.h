#pragma once

#include <cstdint>
#include <utility>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The cohorts that a group's next node fails by its labels, taints or the like. Among hundreds of
// groups that is most of them, and every loop would find it out again.
class Exclusions {
 public:
  // Good until the next call. It starts empty whenever the node or an Object has changed.
  IdSet<CohortId>& Of(const Snapshot& snapshot, NodeGroupId group, const Node& node) {
    auto& [premises, cohorts] = groups_.Reach(group);
    const Premises now(snapshot.object_version(), node);
    if (std::exchange(premises, now) != now) cohorts = {};
    return cohorts;
  }

 private:
  using Premises = std::pair<std::uint64_t, Node>;

  IdVector<NodeGroupId, std::pair<Premises, IdSet<CohortId>>> groups_;
};

}  // namespace plimsoll
