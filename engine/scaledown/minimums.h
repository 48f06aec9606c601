#pragma once

#include <cstdint>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>
#include <plimsoll/engine/scaleup/resource_totals.h>

namespace plimsoll {

// How far groups are above their minimum sizes, and the cluster above those of its totals.
class Minimums {
 public:
  // `counted` are the nodes that make up the totals. `snapshot` outlives it.
  Minimums(const Snapshot& snapshot, const NodeSet& counted, const AutoscalerOptions& options);

  bool GroupForbids(NodeId node) const;
  // The totals that would fall short without the node, each with what it would be then as `min`.
  std::vector<ResourceTotal> TotalsForbidding(NodeId node) const;
  bool Allow(NodeId node) const { return !GroupForbids(node) && TotalsForbidding(node).empty(); }

  // Counts the node as gone.
  void Spend(NodeId node);

 private:
  struct Floor {
    ResourceTotal limit;
    std::int64_t present = 0;
  };

  const Snapshot& snapshot_;
  IdVector<NodeGroupId, int> gone_;
  std::vector<Floor> floors_;
};

}  // namespace plimsoll
