#pragma once

#include <string_view>

#include <plimsoll/engine/controllers/controllers.h>
#include <plimsoll/engine/scaleup/autoscaler.h>
#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/engine/timeline/simulated_cloud.h>

namespace plimsoll {

// Drives the control loops with no clock, until the cluster settles: every wait is taken to have
// passed, and a pod is ready as soon as it has a node.
class Planner {
 public:
  // A Snapshot::Trial that also takes back the ledger, and what the loops and the cloud remember.
  class Trial : public Snapshot::Trial {
   public:
    explicit Trial(Planner& planner);
  };

  // It comes before any change to the snapshot. The arguments outlive it.
  Planner(Snapshot& snapshot, Scheduler& scheduler, Autoscaler& autoscaler, SimulatedCloud& cloud,
          const Options& options, Time now,
          const AdmissionRegistry& admission = DefaultAdmissionPlugins());

  Snapshot& snapshot() { return snapshot_; }
  Controllers& controllers() { return controllers_; }
  Autoscaler& autoscaler() { return autoscaler_; }
  const Options& options() const { return options_; }
  SimulatedCloud& cloud() { return cloud_; }
  Ledger& ledger() { return ledger_; }
  // When the things that it makes are made.
  Time now() const { return now_; }
  // The time that the autoscaler is told.
  Time after_all_waits() const { return now_ + std::chrono::years(100); }

  // Terminating pods and drained nodes go, and starting and upcoming nodes become ready.
  void FinishWhatIsUnderWay();

  // Step 1 of a round: controllers create and delete pods.
  void RunControllers() { controllers_.RunOnce(); }
  // Steps 1 and 2, in which the scheduler places what it can, until neither changes anything.
  void SettlePods();
  // Those and step 3, in which the autoscaler adds nodes, until nothing changes. If something goes
  // round for ever, it stops and the ledger says what.
  void Settle();

  // A change to nodes waits for the changes to workloads before it to settle, so that it also hits
  // their pods. Changes to nodes that follow one another strike together.
  void NoteChangeToWorkloads() { has_unsettled_changes_ = true; }
  void SettleEarlierChanges() {
    if (std::exchange(has_unsettled_changes_, false)) Settle();
  }

  // Evicts bound pods as a drain does: it keeps asking while replacements start elsewhere. Returns
  // those that disruption budgets never let go.
  PodList EvictWithinBudgets(PodList pods, std::string_view cause);

  // Evicts its pods, and takes it out of its group.
  void RemoveNode(NodeId node, std::string_view cause);

 private:
  void FinishStarting(NodeId id, NodeInspector& inspector);
  Scheduler::Hooks SchedulerHooks();
  bool AskForNodes();
  // Returns whether any came up in another zone than was wanted.
  bool BootNodes();
  void StartOwnPods(NodeId node);

  Snapshot& snapshot_;
  Scheduler& scheduler_;
  Autoscaler& autoscaler_;
  SimulatedCloud& cloud_;
  const Options& options_;
  Time now_;
  Ledger ledger_;
  Controllers controllers_;
  Templates first_templates_;
  bool has_unsettled_changes_ = false;
  std::int64_t movable_pods_placed_ = 0;
};

}  // namespace plimsoll
