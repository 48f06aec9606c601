#pragma once

#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

// Gives each node that suits the DaemonSet a pod, takes them off the others, and replaces outdated
// ones as far as the pods that are available now allow. The scheduler places the new pods.
void SyncDaemonSet(PodControl& control, const Object& daemon_set);

}  // namespace plimsoll
