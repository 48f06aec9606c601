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

// Whether every verdict on this pending pod also holds for the other such pods of its cohort.
inline bool IsLikeItsCohort(const Snapshot& snapshot, PodId id) {
  const Pod& pod = snapshot.pod(id);
  return !pod.pinned_node && !pod.node_name && !pod.IsTerminating() &&
         !snapshot.status(id).nominated_node && !snapshot.cohort(id).has_ephemeral_claims;
}

// kube-scheduler 1.34, with the profiles that the cluster configures.
class Scheduler {
 public:
  // Each may be null.
  struct Hooks {
    // Which pending pods to try; by default all.
    std::function<bool(PodId)> tries;
    // The moment to bring disruption budgets up to date.
    std::function<void()> before_preempting;
    // Deletes a victim, which may stay to terminate. By default it is removed at once.
    std::function<void(PodId victim)> evict;
    // Hears of a binding just before it is made.
    std::function<void(PodId)> on_bind;
  };

  // Throws InputError for a configuration that the real one would refuse.
  Scheduler(Snapshot& snapshot, std::uint64_t seed, const Plugins& plugins = {});

  // Tries each pending pod once, by priority and then age: binds it, preempts for it and binds it,
  // or marks it unschedulable. If its victims take time to go, it is nominated. Returns whether it
  // bound any.
  bool RunOnce(Time now, const Hooks& hooks = {});

  // Binds one pending pod where it scores highest, heedless of other pending pods and without
  // preempting. Returns that node; none if the pod fits nowhere.
  NodeId Schedule(PodId pod, Time now = {});

  // Binds the pod and its volumes, and has it running.
  void Start(PodId pod, NodeId node, Time now);

  // From now on a pod that it starts is not ready, until someone says so.
  void LetPodsStartUnready();

  // The profile that the pod names; the default one, with a warning, if it is not configured.
  Framework& FrameworkOf(PodId pod);

  const Profile& default_profile() const { return frameworks_.front().profile(); }

  // The node that it would bind the pod to; none if the pod fits nowhere.
  NodeId Choose(PodId pod, const Nominations& nominations);
  // For a pod that fits nowhere.
  std::optional<Preemption> ChooseVictims(PodId pod, const Nominations& nominations);

  // The present trial will take back what it learns from now on.
  void JournalMemory() { snapshot_.RestoreOnRevert(random_, next_node_); }

 private:
  PodList Queue() const;
  void Sample(PodId pod, Framework& framework, const Nominations& nominations);
  NodeSet NodesWithLowerPods(Priority priority);
  bool AwaitsVictims(PodId pod) const;
  // Returns whether they are gone.
  bool Evict(const PodList& victims, const Hooks& hooks);
  void MarkUnschedulable(PodId pod);

  Snapshot& snapshot_;
  Random random_;
  TieBreak tie_break_;
  std::deque<Framework> frameworks_;
  StatusId started_;
  StatusId unschedulable_;

  std::size_t next_node_ = 0;  // Where the next search starts.
  std::vector<NodeId> sample_;
  std::multimap<Priority, CohortId> cohorts_;
};

}  // namespace plimsoll
