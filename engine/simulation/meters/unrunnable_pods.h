#pragma once

#include <map>
#include <vector>

#include <plimsoll/engine/simulation/control_plane.h>
#include <plimsoll/engine/simulation/meters/workload_index.h>

namespace plimsoll {

// Finds the pending pods that could never run: no node would take them even if it were empty, and
// no pool launches one that would. The same goes for a gang that the cluster could not hold at its
// largest. No autoscaler can shorten their waits, so those stay out of the figures.
//
// A workload may also start with more replicas than its anti-affinity allows. That number of its
// pods stays unrunnable throughout. Any other pod that replaces one that ran is never unrunnable,
// because its wait is a real cost of an outage.
class UnrunnablePods {
 public:
  // The arguments must outlive this object.
  UnrunnablePods(ControlPlane& plane, WorkloadIndex& workload_index);

  // Call it after the meters have seen the change.
  void OnPodChange(PodId id, const Pod& before);
  // Call it when an object or a pool has changed.
  void Reconsider();
  // Judges the pods that have become pending, and updates the WorkloadIndex.
  void EndMoment();

  bool Contains(PodId pod) const { return pods_.Contains(pod); }
  const IdSet<PodId>& pods() const { return pods_; }

  // The node groups whose new nodes would take the pending pod.
  const std::vector<NodeGroupId>& GroupsFor(PodId pod);

 private:
  // With `heeds_others`, the anti-affinity of the pods that run now counts as well.
  bool SuitsAny(PodId pod, const NodeSet& nodes, bool heeds_others);
  std::vector<NodeGroupId> SuitingGroups(PodId pod, bool heeds_others);
  bool CouldRun(PodId pod, bool heeds_others);
  bool ExceedsCluster(PodId pod);
  bool SuitsNodePool(PodId pod);
  void Mark(PodId pod, CohortId cohort, bool is_unrunnable);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  WorkloadIndex& workload_index_;
  IdSet<PodId> pods_;
  IdSet<PodId> to_judge_;
  IdSet<WorkloadId> have_run_;
  bool is_start_ = true;
  IdVector<WorkloadId, int> count_at_start_;
  std::map<std::pair<CohortId, bool>, bool> could_run_;
  std::map<CohortId, std::vector<NodeGroupId>> groups_;
};

}  // namespace plimsoll
