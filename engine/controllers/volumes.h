#pragma once

#include <plimsoll/cluster/snapshot.h>

// The PersistentVolume controller and dynamic provisioning.
namespace plimsoll {

namespace kube {
class PersistentVolumeClaim;
}

// Creates a claim unless it exists. It gets the default class if it names none, and a volume at
// once unless its class waits for a consumer.
void CreateClaim(Snapshot& snapshot, kube::PersistentVolumeClaim claim);

// Deletes a claim, if it exists. Its volume is deleted if its class provisions volumes, and is
// otherwise left Released.
void DeleteClaim(Snapshot& snapshot, ObjectKey claim);

}  // namespace plimsoll
