#pragma once

#include <span>
#include <string>

#include <plimsoll/engine/karpenter/provisioning/fit_status.h>
#include <plimsoll/engine/karpenter/state/cluster_state.h>

namespace plimsoll::karpenter {

// Why a pool makes no NodeClaim for the pod, as words that follow the pod's name. For a limit they
// follow the pool's name instead: "would exceed its limit of 3 nvidia.com/gpu".
std::string FitStatusText(const ClusterState& state, PodId pod, const FitStatus& refusal);

// The refusal that came nearest to a node, in words that follow the pod's name.
std::string NearestFitStatusText(const ClusterState& state, PodId pod,
                                 std::span<const FitStatus> refusals);

}  // namespace plimsoll::karpenter
