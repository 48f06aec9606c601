#pragma once

#include <vector>

#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/config/run_options.h>
#include <plimsoll/config/setting.h>
#include <plimsoll/engine/autoscaling/own_pod.h>
#include <plimsoll/engine/cluster_autoscaler/options.h>

namespace plimsoll {

// The user's settings override the flags of the autoscaler's Deployment or pod, which override the
// platform's defaults and upstream's. An unusable flag in the cluster gives only a warning. This
// also determines the version and the cloud provider. Throws InputError.
AutoscalerOptions ResolveAutoscalerOptions(Cluster& cluster, const std::vector<Setting>& settings,
                                           const RunOptions& run);

// Whether anything in the input or the flags says that the Cluster Autoscaler runs. It matters only
// beside Karpenter: alone, it is taken to run.
bool ShowsClusterAutoscaler(Cluster& cluster, const AutoscalerOptions& options);

inline constexpr OwnPod::Program kAutoscalerProgram = {"The autoscaler", &Cohort::runs_autoscaler,
                                                       IsAutoscalerContainer};

}  // namespace plimsoll
