#pragma once

#include <plimsoll/cluster/snapshot.h>

// The volume controller and the provisioners.
namespace plimsoll {

namespace kube {
class PersistentVolumeClaim;
}

// Creates a claim unless it exists. It gets the default class if it names none, and a volume at
// once unless its class waits for a consumer.
void CreateClaim(Snapshot& snapshot, kube::PersistentVolumeClaim claim);

// Gives a claim that does not wait for a consumer a volume, if there is or can be one.
void BindIfImmediate(Snapshot& snapshot, const ObjectKey& claim);

// Gives each of the pod's claims that was waiting for a consumer its volume on `node`: one that
// exists, or a new one that is tied to the node's zone from then on.
void BindVolumes(Snapshot& snapshot, PodId pod, NodeId node);

}  // namespace plimsoll
