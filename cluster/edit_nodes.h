#pragma once

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/cluster/ids.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Does nothing if the node has a taint with that key.
void AddTaint(Snapshot& snapshot, NodeId id, const Taint& taint);
void RemoveTaint(Snapshot& snapshot, NodeId id, Symbol key);

// A `value` of none erases the annotation.
void SetAnnotation(Snapshot& snapshot, NodeId id, Symbol key, Symbol value);

// Does nothing if the node has no NodeClaim.
void EraseNodeClaimOf(Snapshot& snapshot, NodeId id);

// As `kubectl cordon` and `kubectl uncordon` do.
void SetCordon(Snapshot& snapshot, NodeId id, bool cordoned);

// Returns a Ready condition that has been True, or Unknown if not `ready`, since `since`.
ConditionsId ReadyConditions(Dictionary& dictionary, bool ready, Time since);
// Gives the node the conditions and the taints of one whose kubelet has stopped answering.
void MakeUnreachable(Snapshot& snapshot, NodeId id, Time now);

}  // namespace plimsoll
