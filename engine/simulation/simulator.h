#pragma once

#include <plimsoll/engine/plugins.h>
#include <plimsoll/engine/simulation/autoscaler_loop.h>
#include <plimsoll/engine/simulation/cron_loop.h>
#include <plimsoll/engine/simulation/hpa_loop.h>
#include <plimsoll/engine/simulation/node_meter.h>
#include <plimsoll/engine/simulation/pod_meter.h>
#include <plimsoll/engine/simulation/script.h>

namespace plimsoll {

// Drives the control loops with a clock, which jumps to the next moment at which an Actor has
// something to do. Controllers and the scheduler take no time. The ids of pods and nodes that are
// gone are used again, so a run needs the memory of its busiest moment.
class Simulator final : private ChangeWatcher {
 public:
  // The references outlive it.
  struct Setup {
    Snapshot& snapshot;
    const Options& options;
    const Plugins& plugins;
    GroupPriorities priorities;
    const Scenario& scenario;
    std::string default_namespace;
    Time start;
    EventSink events;
  };

  // Throws InputError, as RunUntil does.
  explicit Simulator(Setup setup);
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator() override { snapshot_.SetWatcher(nullptr); }

  Duration elapsed() const { return plane_.now() - start_; }
  ControlPlane& plane() { return plane_; }

  // Up to and including that time since the start, or to the scenario's end.
  void RunUntil(Duration time);
  // As someone other than the autoscaler would. If it shrinks, its emptiest nodes are drained.
  void Resize(NodeGroupId group, int size);

  results::SimulationState State() const;
  // Of the time that has been run.
  results::Simulate Finish();

 private:
  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId id, const Node& before) override;
  void Moment(Time now);
  void SettlePods();
  Time NextWake() const;
  results::Sample SampleAt(Duration time) const;
  void KeepSample(Duration time);

  Snapshot& snapshot_;
  const Scenario& scenario_;
  Time start_;
  Duration sample_every_;
  EventLog log_;
  SimulatedCloud cloud_;
  Provisioning provisioning_;
  Scheduler scheduler_;
  Autoscaler autoscaler_;
  Descheduler descheduler_;
  ControlPlane plane_;
  Roster roster_;
  Kubelets kubelets_;
  TimedCloud machines_;
  Drains drains_;
  HpaLoop hpa_;
  CronLoop cron_;
  AutoscalerLoop autoscaler_loop_;
  Script script_;
  NodeMeter node_meter_;
  PodMeter pod_meter_;
  std::array<Actor*, 7> actors_;

  Time next_cycle_;  // The descheduler's.
  bool may_schedule_ = true;
  PodList gone_pods_;
  std::vector<NodeId> gone_nodes_;
  results::Simulate result_;
};

}  // namespace plimsoll
