#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/base/lottery.h>
#include <plimsoll/base/random.h>
#include <plimsoll/cluster/remembered.h>
#include <plimsoll/engine/scheduler/framework.h>
#include <plimsoll/engine/scheduler/gangs.h>
#include <plimsoll/engine/scheduler/preemption.h>
#include <plimsoll/engine/scheduler/unschedulable_pods.h>

namespace plimsoll {

// Whether this pending pod has nothing of its own that affects scheduling, such as a nominated
// node, so that its result also holds for other such pods of its cohort.
inline bool IsLikeItsCohort(const Snapshot& snapshot, PodId id) {
  const Pod& pod = snapshot.pod(id);
  return !pod.pinned_node && !pod.node_name && !pod.has_own_claims && !pod.IsTerminating() &&
         !snapshot.status(id).nominated_node && !snapshot.cohort(id).has_ephemeral_claims;
}

// kube-scheduler, with the profiles that the cluster configures. KubernetesRules has what differs
// between releases.
class Scheduler {
 public:
  // Callbacks for RunOnce. Each may be null.
  struct Hooks {
    // Which pending pods to try; by default all.
    std::function<bool(PodId)> tries;
    // Called before looking for victims, so that disruption budgets can be brought up to date.
    std::function<void()> before_preempting;
    // Deletes a victim, which may stay to terminate. By default it is removed at once.
    std::function<void(PodId victim)> evict;
    // Called just before a pod is bound.
    std::function<void(PodId)> on_bind;
    // Also tries the pods that are sure to fail again. That is only slower, as tests check.
    bool retries_all = false;
  };

  // Throws InputError for a configuration that kube-scheduler would refuse.
  Scheduler(Snapshot& snapshot, std::uint64_t seed, const SchedulerPlugins& plugins = {});

  // Tries each pending pod once, by priority and then age. The pod is bound, after preemption if
  // necessary, or marked unschedulable. If its victims are still terminating, the pod is nominated
  // instead. Returns whether any pod was bound.
  bool RunOnce(Time now, const Hooks& hooks);
  bool RunOnce(Time now) { return RunOnce(now, Hooks()); }

  // Binds one pending pod to the node with the highest score, without preemption and ignoring
  // nominated pods. Returns that node, or none if the pod fits nowhere.
  NodeId Schedule(PodId pod, Time now = {});

  // Places the gang's pending pods one by one, and takes them off again. `on_miss` is called with
  // a pod that fits nowhere, while those before it are in place. It may make room for the pod, and
  // return that node.
  GangAttempt TryGang(const Gang& gang, const Nominations& nominations,
                      const std::function<NodeId(PodId)>& on_miss);

  // Binds the pod and its volumes, and marks the pod as running.
  void Start(PodId pod, NodeId node, Time now);

  // Makes pods start unready from now on. The caller then decides when each becomes ready.
  void LetPodsStartUnready();

  // The profile that the pod names; the default one, with a warning, if it is not configured.
  Framework& FrameworkOf(PodId pod);

  std::span<const Profile* const> profiles() const { return profiles_; }
  const Profile& default_profile() const { return frameworks_.front().profile(); }

  // Returns the node that the scheduler would bind the pod to; none if the pod fits nowhere.
  NodeId Choose(PodId pod, const Nominations& nominations);
  // Runs preemption for a pod that fits nowhere, without evicting the victims.
  std::optional<Preemption> ChooseVictims(PodId pod, const Nominations& nominations);

 private:
  struct Progress {
    bool bound_any = false;
    bool freed_room = false;  // A pod earlier in the queue may be able to use it.
  };

  PodList Queue(Gangs& gangs) const;
  // Returns true if the pod is kept out of the queue, or if a filter fails with an error, which it
  // then records in the pod's status. Preemption cannot help in either case.
  bool EndsWithoutFiltering(PodId pod);
  void ScheduleGang(const Gang& gang, Nominations& nominations, Time now, const Hooks& hooks,
                    Progress& progress);
  // Returns whether the gang now has, or waits for, room that victims give up.
  bool PreemptForGang(const Gang& gang, Nominations& nominations, const Hooks& hooks,
                      Progress& progress);
  void Sample(PodId pod, Framework& framework, const Nominations& nominations);
  NodeSet NodesWithLowerPods(Priority priority);
  bool AwaitsVictims(PodId pod) const;
  // Returns whether all the victims have already left their node.
  bool Evict(const PodList& victims, const Hooks& hooks);
  void MarkUnschedulable(PodId pod);

  Snapshot& snapshot_;
  Remembered<Random> random_;
  Lottery lottery_;
  TieBreak tie_break_;
  std::deque<Framework> frameworks_;
  std::vector<const Profile*> profiles_;
  StatusId started_;
  StatusId unschedulable_;
  UnschedulablePods hopeless_;

  Remembered<std::size_t> next_node_{snapshot_};  // Where the next search starts.
  std::vector<NodeId> sample_;
  std::multimap<Priority, CohortId> cohorts_;
};

}  // namespace plimsoll
