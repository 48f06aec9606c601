#pragma once

#include <map>

#include <plimsoll/engine/simulation/drains.h>
#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// What the autoscaler remembers of scale-down from loop to loop: since when nodes are unneeded,
// which ones it need not look at again yet, and how long it must hold still.
class ScaleDownTimers {
 public:
  // The arguments outlive it.
  ScaleDownTimers(ControlPlane& plane, Drains& drains, EventLog& log);

  // The scale-down part of one loop. `last_change` is when a pod or a node last changed. Returns
  // whether it began to delete a node.
  bool RunOnce(Time now, Time last_change, bool may_delete);
  // When a loop would decide otherwise, although nothing has changed.
  Time NextWake() const { return wake_; }

  void NoteScaleUp(NodeGroupId group, Time now) { CoolDown(group, now + options_.delay_after_add); }
  void Forget(NodeId node);

 private:
  void CoolDown(NodeGroupId group, Time until);
  std::size_t Shortlist(std::vector<NodeId>& candidates, Time now);
  void Remember(std::span<const NodeId> examined, const std::vector<Unneeded>& unneeded, Time now);
  Time DueTimeOf(NodeId node, Time now);
  bool DeleteDue(const std::vector<Unneeded>& unneeded, Time now);
  void UpdateSoftTaints(Time now);
  void WakeAt(Time time) { wake_ = std::min(wake_, time); }

  ControlPlane& plane_;
  Snapshot& snapshot_;
  const ScaleDownOptions& options_;
  Drains& drains_;
  EventLog& log_;
  NodeInspector inspector_;
  std::map<NodeId, Time> unneeded_since_;
  std::map<NodeId, Time> unremovable_until_;
  Time cool_until_ = kNoTime;
  IdVector<NodeGroupId, Time> group_cool_until_;  // With --scale-down-delay-type-local.
  Time wake_ = kNever;
};

}  // namespace plimsoll
