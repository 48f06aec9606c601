#pragma once

#include <map>
#include <span>
#include <string>

#include <plimsoll/base/present.h>
#include <plimsoll/base/timer_queue.h>
#include <plimsoll/cloud/cloud.h>
#include <plimsoll/engine/controllers/controllers.h>
#include <plimsoll/engine/controllers/options.h>
#include <plimsoll/engine/controllers/zone_health.h>

namespace plimsoll {

// Handles a node's pods when the node fails, recovers or is removed.
class NodeLifecycle {
 public:
  // The arguments must outlive this object.
  NodeLifecycle(Controllers& controllers, Cloud& cloud, const ControllerOptions& options);

  // Removes the node at once and evicts its pods. `reason` is the autoscaler's, if there is one.
  void Remove(NodeId node, EvictionCause cause, std::string reason = "");

  // Makes the nodes unreachable. Their pods become unready, and each is deleted when its
  // `tolerationSeconds` run out, unless evictions have stopped in its zone. A deleted pod stays
  // terminating. Failures may overlap; a node recovers when the last one ends.
  void Fail(std::span<const NodeId> nodes, Present now);
  // Schedules the evictions of the pods on nodes that are already unreachable in the input. Call it
  // once, at the start.
  void TakeOverUnreachableNodes(Present now);
  // Starts the evictions that had stopped, where their zones now allow it. Call it when nodes have
  // joined.
  void ResumeEvictions(Present now);
  void Recover(NodeId id, Time now);
  bool HasFailed(NodeId node) const { return failures_->contains(node); }

  // Evicts the pods whose tolerations have run out. Only a run with a clock needs it.
  void RunOnce(Time now);
  Time NextWake() const { return evictions_->Next(); }
  void OnPodChange(PodId id);
  void OnNodeChange(NodeId id);

 private:
  struct Failure {
    AmountsId allocatable;  // The node's allocatable before it failed.
    int count = 0;
  };

  // Has the node's pods deleted as their tolerations, counted from `tainted`, run out.
  void StartEvictions(NodeId node, Time tainted, Present now);

  Snapshot& snapshot_;
  Controllers& controllers_;
  Cloud& cloud_;
  Duration grace_period_;
  bool has_recovery_ = false;  // A node has recovered since the last RunOnce.
  Remembered<std::map<NodeId, Failure>> failures_{snapshot_};
  Remembered<TimerQueue<PodId>> evictions_{snapshot_};
  // The unreachable nodes that have no NoExecute taint yet, and when each may get it at the
  // earliest.
  Remembered<std::map<NodeId, Time>> spared_{snapshot_};
  // When each zone may taint its next node.
  Remembered<std::map<ZoneKey, Time>> next_taints_{snapshot_};
};

}  // namespace plimsoll
