#pragma once

#include <deque>
#include <list>

#include <plimsoll/engine/simulation/actor.h>
#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// The drains that are under way: the autoscaler's, and those that the scenario orders. An eviction
// that a budget refuses is asked for again whenever anything has happened.
class Drains final : public Actor {
 public:
  // It takes up the deletions that the input shows as begun. The arguments outlive it.
  Drains(ControlPlane& plane, EventLog& log);

  // As the autoscaler does: taints the node, evicts its pods, waits for them, and deletes it.
  void ScaleDown(NodeId node, bool is_empty);
  // As kubectl does: cordons them all, and drains one after another.
  void DrainInTurn(const std::vector<NodeId>& nodes, bool then_removes);
  // Uncordons the node, and leaves off draining it.
  void CallOff(NodeId node);

  bool IsRemoving(NodeId node) const;

  struct Deletion {
    NodeId node;
    bool is_empty;
  };
  std::vector<Deletion> ScaleDownsUnderWay() const;

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnNodeChange(NodeId id, const Node& before) override;

 private:
  struct Drain {
    std::deque<NodeId> nodes;  // The first is being drained.
    std::string_view cause;
    bool then_removes = false;
    bool is_empty = false;
    Time begins;
    Time gives_up = kNever;  // While evictions are refused.
  };

  // Returns whether it is through with its first node.
  bool Advance(Drain& drain, Time now);
  void Evict(PodId pod, const Drain& drain);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  const ScaleDownOptions& options_;
  EventLog& log_;
  std::list<Drain> drains_;
};

}  // namespace plimsoll
