#pragma once

#include <optional>
#include <string>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {

// KEDA scales a workload through an HPA that it makes, and itself only from and to zero.

const kube::ScaledObject::Spec& SpecOfScaled(const Object& object);
kube::WorkloadReference ScaleTargetRefOf(const Object& object);
bool IsResourceTrigger(const kube::ScaledObject::Trigger& trigger);
// KEDA starts the name of each metric with its trigger's index.
std::string MetricPrefixOf(int index);

bool IsPaused(const Object& object);
// The replicas at which an annotation pauses the ScaledObject; absent if none does.
std::optional<int> PausedReplicasOf(const Object& object);

ObjectKey HpaKeyOf(const Object& scaled_object, Dictionary& dictionary);

// The ScaledObject that has this HPA; null if none does.
const Object* ScaledObjectOf(Snapshot& snapshot, const ObjectKey& hpa);

// Creates or updates its HPA. A paused ScaledObject has none. `earlier` is the version that it
// replaces, and may be null. Throws InputError.
void StoreHpaOf(Snapshot& snapshot, const Object& scaled_object, const Object* earlier);

}  // namespace plimsoll
