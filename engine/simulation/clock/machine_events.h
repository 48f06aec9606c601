#pragma once

#include <vector>

#include <plimsoll/base/lottery.h>
#include <plimsoll/base/timer_queue.h>
#include <plimsoll/engine/simulation/clock/actor.h>
#include <plimsoll/engine/simulation/control_plane.h>
#include <plimsoll/engine/simulation/scenario.h>

namespace plimsoll {

// What happens to machines as time passes: they are launched, they boot, and the cloud interrupts
// them.
class MachineEvents final : public Actor {
 public:
  // `plane` must outlive this object. Throws InputError.
  MachineEvents(ControlPlane& plane, const Scenario& scenario);

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnNodeChange(NodeId id, const Node& before) override;

  int InterruptionCountOf(NodeGroupId pool) const { return pools_[pool].interruption_count; }

 private:
  // Each node takes the first free place in its pool. The times at which a place is interrupted
  // depend only on the seed, so two runs with one seed get the same interruptions, even if they
  // launch different nodes.
  struct Place {
    Lottery lottery;
    Time interruption;  // The last that has been drawn.
    NodeId node;
  };

  struct Pool {
    Lottery lottery;
    std::vector<Place> places;
    double interruptions_per_month = 0;
    int interruption_count = 0;
  };

  void DrawLifetime(NodeId node);
  void CountInterruption(NodeId node, std::string reason);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  Time start_;
  IdVector<NodeGroupId, Pool> pools_;
  TimerQueue<NodeId> warnings_;
  NodeSet warned_;  // The nodes whose interruption was counted at its warning.
  TimerQueue<NodeId> interruptions_;
  TimerQueue<NodeId> starting_;  // The nodes that were still starting in the input.
};

}  // namespace plimsoll
