#pragma once

#include <set>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Owner references, the other way round.
class Ownership {
 public:
  explicit Ownership(const Snapshot& snapshot);

  // Call it for each workload that is created later.
  void Register(const Object& workload);

  // The workloads that `owner` controls.
  std::vector<const Object*> ChildrenOf(const ObjectKey& owner) const;

  // Those that name `controller` and count as its replicas, oldest id first.
  PodList ActivePodsOf(const ObjectKey& controller) { return PodsOf(controller, false); }
  PodList TerminatingPodsOf(const ObjectKey& controller) { return PodsOf(controller, true); }

  // These two do not look at pods. A cohort may have none left.
  std::span<const CohortId> CohortsOf(const ObjectKey& controller);
  Census::Headcount HeadcountOf(const ObjectKey& controller);

 private:
  PodList PodsOf(const ObjectKey& controller, bool terminating);

  const Snapshot& snapshot_;
  absl::flat_hash_map<ObjectKey, std::set<ObjectKey>> children_;
  absl::flat_hash_map<ObjectKey, std::vector<CohortId>> cohorts_;
  std::size_t cohorts_seen_ = 0;
};

}  // namespace plimsoll
