#include <algorithm>
#include <cstdint>

#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>
#include <plimsoll/engine/scaledown/utilization.h>

namespace plimsoll {
namespace {

// An ignored pod is as if the node were that much smaller.
double RequestedShare(const Snapshot& snapshot, NodeId node, ResourceId resource,
                      const ScaleDownOptions& options, Time now) {
  std::int64_t room = snapshot.columns().Allocatable(node, resource);
  std::int64_t counted = snapshot.columns().Requested(node, resource);
  if (room == 0) return 0;
  if (options.ignore_daemon_sets_utilization || options.ignore_mirror_pods_utilization ||
      snapshot.HasTerminatingPods(node)) {
    for (const PodId pod : snapshot.PodsOn(node)) {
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
                          Time now) {
  const NodeGroupId group = snapshot.node(node).group;
  const ScaleDownOptions own =
      group ? OptionsForGroup(options, snapshot.group(group).overrides) : options;
  const auto share = [&](ResourceId of) { return RequestedShare(snapshot, node, of, own, now); };
  const auto lacks = [&](ResourceId of) { return snapshot.columns().Allocatable(node, of) == 0; };

  if (!lacks(kGpu) || GpuTypeOf(snapshot.dictionary(), snapshot.node(node).labels)) {
    return {kGpu, share(kGpu), own.gpu_utilization_threshold};
  }
  if (lacks(kCpu) || lacks(kMemory)) return {kCpu, 0, own.utilization_threshold, true};
  const double cpu = share(kCpu);
  const double memory = share(kMemory);
  return {cpu > memory ? kCpu : kMemory, std::max(cpu, memory), own.utilization_threshold};
}

}  // namespace plimsoll
