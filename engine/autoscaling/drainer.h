#pragma once

#include <functional>
#include <list>
#include <span>
#include <vector>

#include <plimsoll/engine/autoscaling/disruption.h>
#include <plimsoll/engine/controllers/event_log.h>
#include <plimsoll/engine/controllers/node_lifecycle.h>

namespace plimsoll {

// Carries out every Disruption, whether an autoscaler or the user asked for it. It taints the
// nodes, launches their replacements and waits for them, and evicts pods within their disruption
// budgets. Then it removes each node, or gives up on it. Like a real drain, it evicts only the pods
// that were on the node when its evictions began.
class Drainer {
 public:
  // The arguments must outlive this object.
  Drainer(Controllers& controllers, NodeLifecycle& lifecycle, Cloud& cloud, EventLog& log);

  // Returns false, and changes nothing, if a replacement cannot be launched. `when_done` may be
  // null.
  bool Start(Disruption disruption, std::function<void()> when_done = nullptr);
  // Uncordons the node, and stops any drain of it that would not remove it.
  void CallOff(NodeId node);

  bool IsBusy() const { return !drains_->empty(); }
  // IsRemoving is true if a drain will remove the node. IsScalingDown is true if an autoscaler or
  // an upgrade is draining it.
  bool IsRemoving(NodeId node) const;
  bool IsScalingDown(NodeId node) const;

  // Advances each drain as far as it can go now, and retries every eviction that a disruption
  // budget has refused. In a plan (`now.waits_are_over`), the caller lets the cluster settle
  // between calls, and a drain gives up on its node when a retry makes no progress.
  void RunOnce(Present now);

  // Only a simulation calls these three.
  Time NextWake() const;
  void OnPodChange(PodId id, const Pod& before);
  void OnNodeChange(NodeId id);

 private:
  struct Drain {
    Disruption disruption;  // Its first node is the one being drained.
    std::function<void()> when_done;
    Time begins;
    std::vector<MachineId> replacements;
    // These three describe the node whose evictions have begun.
    NodeId node;
    PodList pods;
    Time gives_up = kNever;
  };

  void SetUnschedulable(NodeId node, const DrainPolicy& policy, bool unschedulable);
  void RollBack(Drain& drain);
  void Advance(Drain& drain, Present now);
  // Returns true once the drain's first node has been drained or given up on.
  bool DrainFirstNode(Drain& drain, Present now);
  void Evict(PodId id, const DrainPolicy& policy);
  void GiveUp(const Drain& drain, std::span<const EventRecord::BlockedEviction> blocked,
              Present now);

  Snapshot& snapshot_;
  Controllers& controllers_;
  NodeLifecycle& lifecycle_;
  Cloud& cloud_;
  EventLog& log_;
  bool any_has_evicted_ = false;  // In this RunOnce. Drains that share a budget take turns.
  Remembered<std::list<Drain>> drains_{snapshot_};
};

}  // namespace plimsoll
