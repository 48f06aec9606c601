#pragma once

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Gives each of the pod's claims that was waiting for a consumer its volume on `node`: one that
// exists, or a new one that is tied to the node's zone from then on.
void BindVolumes(Snapshot& snapshot, PodId pod, NodeId node);

}  // namespace plimsoll
