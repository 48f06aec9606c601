#pragma once

#include <string>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Why KEDA's admission webhook would refuse the ScaledObject; empty if it would not.
std::string WhyKedaRefuses(Snapshot& snapshot, const Object& scaled_object);

}  // namespace plimsoll
