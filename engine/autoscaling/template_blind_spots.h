#pragma once

#include <string>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/autoscaling/scale_up_info.h>

namespace plimsoll {

// An empty group's template may lack a label or a resource that its real nodes have, or count a
// kube-proxy that they do not run. If that is why the pod does not fit, returns a clause that says
// so and how to fix it. Otherwise returns an empty string.
std::string BlindSpotText(const Snapshot& snapshot, const PoolVerdict& verdict);

}  // namespace plimsoll
