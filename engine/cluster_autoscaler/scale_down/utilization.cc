#include <algorithm>
#include <cstdint>

#include <plimsoll/cloud/platforms.h>
#include <plimsoll/devices/device_use.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/drain_rules/drain_rules.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/utilization.h>

// Follows cluster-autoscaler/simulator/utilization/info.go.
namespace plimsoll {
namespace {

// An ignored pod's request is subtracted from the node's allocatable as well as from its requests.
double RequestedShare(const Snapshot& snapshot, NodeId node, ResourceId resource,
                      const ScaleDownOptions& options, Present now) {
  std::int64_t room = snapshot.columns().Allocatable(node, resource);
  std::int64_t counted = snapshot.columns().Requested(node, resource);
  if (room == 0) return 0;
  const bool ignores_any =
      options.ignore_daemon_sets_utilization || options.ignore_mirror_pods_utilization;
  if (ignores_any || snapshot.HasTerminatingPods(node)) {
    for (const PodId pod : snapshot.PodsOn(node)) {
      if (!ignores_any && !snapshot.pod(pod).IsTerminating()) continue;
      const Cohort& cohort = snapshot.cohort(pod);
      const std::int64_t request = AmountOf(cohort.shape->requests, resource);
      const bool is_ignored = (cohort.is_daemon && options.ignore_daemon_sets_utilization) ||
                              (cohort.is_mirror && options.ignore_mirror_pods_utilization);
      if (is_ignored) room -= request;
      if (is_ignored || IsLongTerminating(snapshot, pod, now)) counted -= request;
    }
  }
  return static_cast<double>(counted) / static_cast<double>(room == 0 ? 1 : room);
}

ScaleDownOptions OptionsForGroup(ScaleDownOptions options, const NodeGroup::Overrides& own) {
  options.utilization_threshold = own.utilization_threshold.value_or(options.utilization_threshold);
  options.gpu_utilization_threshold =
      own.gpu_utilization_threshold.value_or(options.gpu_utilization_threshold);
  options.ignore_daemon_sets_utilization =
      own.ignore_daemon_sets_utilization.value_or(options.ignore_daemon_sets_utilization);
  return options;
}

}  // namespace

Utilization UtilizationOf(const Snapshot& snapshot, NodeId node, const ScaleDownOptions& options,
                          Present now) {
  const NodeGroupId group = snapshot.node(node).group;
  const ScaleDownOptions own =
      group ? OptionsForGroup(options, snapshot.group(group).overrides) : options;
  const auto share = [&](ResourceId of) { return RequestedShare(snapshot, node, of, own, now); };
  const auto lacks = [&](ResourceId of) { return snapshot.columns().Allocatable(node, of) == 0; };

  const LabelSetId labels = snapshot.node(node).labels;
  const bool is_gpu_node = !lacks(kGpu) || GpuTypeOf(snapshot.dictionary(), labels);
  if (own.measures_devices &&
      (!is_gpu_node || HasGpusThroughClaims(snapshot.dictionary(), labels))) {
    if (const std::optional<PoolUtilization> pool =
            DeviceUtilizationOf(snapshot, node, own.measures_counters)) {
      return {is_gpu_node ? kGpu : kCpu, pool->share,
              is_gpu_node ? own.gpu_utilization_threshold : own.utilization_threshold,
              pool->is_incomplete, pool->driver};
    }
  }
  if (is_gpu_node) return {kGpu, share(kGpu), own.gpu_utilization_threshold};
  if (lacks(kCpu) || lacks(kMemory)) return {kCpu, 0, own.utilization_threshold, true};
  const double cpu = share(kCpu);
  const double memory = share(kMemory);
  return {cpu > memory ? kCpu : kMemory, std::max(cpu, memory), own.utilization_threshold};
}

std::string WhatIsMeasured(const Dictionary& dictionary, const Utilization& utilization) {
  if (utilization.driver) return "devices of " + std::string(dictionary[utilization.driver]);
  return std::string(dictionary[utilization.resource]);
}

}  // namespace plimsoll
