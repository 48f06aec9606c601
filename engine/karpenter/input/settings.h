#pragma once

#include <vector>

#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/config/setting.h>
#include <plimsoll/engine/autoscaling/own_pod.h>
#include <plimsoll/engine/karpenter/options.h>

namespace plimsoll::karpenter {

// Resolves Karpenter's options. The user's settings override those of its own container, which
// override the defaults. Throws InputError.
Options ResolveOptions(const Cluster& cluster, const std::vector<Setting>& settings);

inline constexpr OwnPod::Program kProgram = {"Karpenter", &Cohort::runs_karpenter,
                                             IsKarpenterContainer};

}  // namespace plimsoll::karpenter
