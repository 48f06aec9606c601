#pragma once

#include <span>
#include <string_view>

#include <plimsoll/config/options.h>
#include <plimsoll/engine/controllers/controllers.h>
#include <plimsoll/engine/deschedule/descheduler.h>
#include <plimsoll/engine/scaleup/autoscaler.h>
#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/engine/timeline/simulated_cloud.h>

namespace plimsoll {

// The control loops of one cluster, wired together. `plan` drives them with no clock, and
// `simulate` with one.
class ControlPlane {
 public:
  // It comes before any change to the snapshot. The arguments outlive it.
  ControlPlane(Snapshot& snapshot, Scheduler& scheduler, Autoscaler& autoscaler,
               SimulatedCloud& cloud, const Options& options, Time now,
               const AdmissionRegistry& admission = DefaultAdmissionPlugins());

  Snapshot& snapshot() { return snapshot_; }
  Controllers& controllers() { return controllers_; }
  Scheduler& scheduler() { return scheduler_; }
  Autoscaler& autoscaler() { return autoscaler_; }
  const Options& options() const { return options_; }
  SimulatedCloud& cloud() { return cloud_; }
  Ledger& ledger() { return ledger_; }
  // When the things that it makes are made.
  Time now() const { return controllers_.now(); }
  // So late that the autoscaler has nothing left to wait for.
  Time after_all_waits() const { return now() + std::chrono::years(100); }

  // Controllers create and delete pods.
  void RunControllers() {
    ThrowIfStopped(options_.stop);
    controllers_.RunOnce();
  }
  // They and the scheduler take turns, until neither changes anything.
  void SettlePods();
  // One cycle, with its evictions carried out. Returns whether there were any.
  bool Deschedule(Descheduler& descheduler, Time time);

  // Starts the daemons of nodes that have just joined, before anything else can take their room.
  void Welcome(std::span<const NodeId> nodes);
  // Makes a node ready that was still starting in the input.
  void FinishStarting(NodeId id, NodeInspector& inspector);
  // Evicts its pods, and takes it out of its group.
  void RemoveNode(NodeId node, std::string_view cause);

  // So far, of pods that any node could take.
  std::int64_t movable_pods_placed() const { return movable_pods_placed_; }

 private:
  Scheduler::Hooks SchedulerHooks();
  void StartOwnPods(NodeId node);

  Snapshot& snapshot_;
  Scheduler& scheduler_;
  Autoscaler& autoscaler_;
  SimulatedCloud& cloud_;
  const Options& options_;
  Ledger ledger_;
  Controllers controllers_;
  Templates first_templates_;
  std::int64_t movable_pods_placed_ = 0;
};

}  // namespace plimsoll
