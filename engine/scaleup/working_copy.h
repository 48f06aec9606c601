#pragma once

#include <plimsoll/engine/scaleup/cluster_state.h>
#include <plimsoll/engine/scaleup/node_template.h>

namespace plimsoll {

// Turns the cluster into the one that the autoscaler reasons about. Call it inside a trial.
class WorkingCopy {
 public:
  WorkingCopy(Snapshot& snapshot, const AutoscalerOptions& options)
      : snapshot_(snapshot), options_(options) {}

  // Takes out the pods that the autoscaler overlooks, and reads the rest as its own, perhaps
  // older, scheduler would. This comes before templates are made.
  void AdaptPods();

  // Takes out expendable pods, and puts copies of the templates in place of upcoming nodes.
  void AdaptNodes(const ClusterState& state, const Templates& templates);
  // A part of that.
  void RemoveExpendablePods();

  // The pods that the scheduler has given up on: where the pod list starts.
  PodList UnschedulablePods();

 private:
  void ClassifyNewCohorts();
  CohortId AsItsSchedulerReads(CohortId id);
  bool NamesScheduler(const std::vector<std::string>& names, const Shape& shape) const;
  PodList MembersOf(CohortId cohort) const;

  Snapshot& snapshot_;
  const AutoscalerOptions& options_;
  // The few cohorts that need anything done, so that a loop does not go through them all.
  std::size_t cohorts_seen_ = 0;
  std::vector<CohortId> overlooked_;
  std::vector<CohortId> expendable_;
  std::vector<std::pair<CohortId, CohortId>> misread_;  // And what each is read as.
};

}  // namespace plimsoll
