#pragma once

#include <optional>
#include <string_view>

#include <plimsoll/engine/karpenter/state/cluster_state.h>

namespace plimsoll::karpenter {

// How a node differs from what its NodePool would launch today.
struct Drift {
  std::string_view reason;  // As in the condition Drifted: "RequirementsDrifted".
  Time since;
};

// Absent if the host has not drifted, or has no claim or no pool.
std::optional<Drift> DriftOf(const ClusterState& state, HostId host);

}  // namespace plimsoll::karpenter
