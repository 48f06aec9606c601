#pragma once

#include <string>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/pass.h>

namespace plimsoll::karpenter {

// Why Karpenter ignores a pending pod, as words that follow its name. Empty if it does not.
std::string WhyIgnored(Context& context, PodId pod);

// Whether the scheduler has given up on the pod, and it is of a kind that a new node could help.
bool IsUnschedulable(Context& context, PodId pod);

// Adds the host's pods that need a new place, less those that can never be evicted.
void AddLeavingPods(const ClusterState& state, HostId host, PodList& pods);

// The pods that every pass has to place: the unschedulable ones, and those of deleting nodes.
PodList WaitingPods(const ClusterState& state);

// Places the waiting pods. It also adds claims without pods, which bring each pool with `replicas`
// up to that number.
Pass RunProvisioning(const ClusterState& state, bool explains = false);

}  // namespace plimsoll::karpenter
