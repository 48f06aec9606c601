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

  // Without looking at pods.
  Census::Headcount HeadcountOf(const ObjectKey& controller);

 private:
  std::span<const CohortId> CohortsOf(const ObjectKey& controller);
  PodList PodsOf(const ObjectKey& controller, bool terminating);

  const Snapshot& snapshot_;
  absl::flat_hash_map<ObjectKey, std::set<ObjectKey>> children_;
  absl::flat_hash_map<ObjectKey, std::vector<CohortId>> cohorts_;
  std::size_t cohorts_seen_ = 0;
};

// Whether a pod serves: a rollout and a disruption budget count on it.
inline bool IsAvailable(const Snapshot& snapshot, PodId pod) {
  return snapshot.pod(pod).IsActive() && snapshot.status(pod).ready;
}

}  // namespace plimsoll
