#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include <plimsoll/base/random.h>
#include <plimsoll/engine/scheduler/framework.h>
#include <plimsoll/engine/scheduler/preemption.h>

namespace plimsoll {

// kube-scheduler 1.34, with the profiles that the cluster configures.
class Scheduler {
 public:
  // Hears of each decision just before it is carried out.
  struct Listener {
    std::function<void(PodId pod, NodeId node)> on_bind;
    std::function<void(PodId victim, PodId preemptor)> on_preempt;
  };

  // Throws InputError for a configuration that the real one would refuse.
  Scheduler(Snapshot& snapshot, std::uint64_t seed, const Plugins& plugins = {});

  // Tries each pending pod once, by priority and then age: binds it, preempts for it and binds it,
  // or marks it unschedulable. Victims are removed at once. Returns whether it bound any.
  bool RunOnce(Time now, const Listener& listener = {});

  // The profile that the pod names; the default one, with a warning, if it is not configured.
  Framework& FrameworkOf(PodId pod);

  // The node that it would bind the pod to; none if the pod fits nowhere.
  NodeId Choose(PodId pod, const Nominations& nominations);
  // For a pod that fits nowhere.
  std::optional<Preemption> ChooseVictims(PodId pod, const Nominations& nominations);

 private:
  PodList Queue() const;
  void Sample(PodId pod, Framework& framework, const Nominations& nominations);
  bool HasLowerPriorityPods(Priority priority);
  void Start(PodId pod, NodeId node, Time now);
  void MarkUnschedulable(PodId pod);

  Snapshot& snapshot_;
  Random random_;
  std::deque<Framework> frameworks_;
  StatusId running_;
  StatusId unschedulable_;

  std::size_t next_node_ = 0;  // Where the next search starts.
  std::vector<NodeId> sample_;
  std::size_t cohorts_seen_ = 0;
  std::optional<Priority> lowest_priority_;  // Of those cohorts.
};

}  // namespace plimsoll
