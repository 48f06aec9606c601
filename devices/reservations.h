#pragma once

#include <cstdint>

#include <plimsoll/cluster/snapshot.h>

// The calls that the scheduler and the autoscalers make to device allocation. They need no other
// header from this folder.
namespace plimsoll {

// Makes the snapshot allocate and release devices from now on, if the cluster has any claims,
// classes or slices. Pods that run without the claims that they need get their devices now.
void TrackDevices(Snapshot& snapshot);

enum class Suspension : std::uint8_t { kNone, kExtendedResources, kAll };

// Until the current trial is reverted, pods come and go without taking or releasing those devices.
void SuspendAllocation(Snapshot& snapshot, Suspension suspension);

// Deallocates one of the pod's claims that no pod uses and that ties the pod to some nodes, so
// that it can be tried again elsewhere. Returns whether there was one.
bool DeallocateUnusedClaim(Snapshot& snapshot, PodId pod);

// Whether devices of a DeviceClass serve requests for the resource, on nodes that lack it.
bool IsServedByDevices(const Cluster& cluster, ResourceId resource);

}  // namespace plimsoll
