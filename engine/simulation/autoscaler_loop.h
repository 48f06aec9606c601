#pragma once

#include <plimsoll/engine/simulation/provisioning.h>
#include <plimsoll/engine/simulation/scale_down_timers.h>

namespace plimsoll {

// Runs the autoscaler every --scan-interval, but for the loops that would find nothing new.
class AutoscalerLoop final : public Actor {
 public:
  // The arguments outlive it.
  AutoscalerLoop(ControlPlane& plane, Provisioning& provisioning, const TimedCloud& machines,
                 Drains& drains, EventLog& log);

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId id, const Node& before) override;
  // Something has changed that is neither a pod nor a node.
  void NoteChange();

 private:
  // Returns whether another follows at once.
  bool Loop(Time now);
  bool ScaleUp(Time now, LoopReport& report);
  void WakeForAges(Time now);
  void WakeAt(Time time) { wanted_ = std::min(wanted_, time); }

  ControlPlane& plane_;
  Snapshot& snapshot_;
  const AutoscalerOptions& options_;
  Provisioning& provisioning_;
  const TimedCloud& machines_;
  EventLog& log_;
  ScaleDownTimers scale_down_;
  bool is_frequent_;
  bool has_budgets_ = false;
  Time next_tick_;
  Time wanted_;
  Time last_change_;
  bool has_new_pod_ = false;
  std::size_t variant_ = 0;
  std::size_t vain_loops_ = 0;  // With pods pending, since the last change.
};

}  // namespace plimsoll
