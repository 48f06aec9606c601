#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <plimsoll/base/notes.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/resources.h>

// Looks up what pods really use. A cluster keeps it in a WorkloadUsage for each workload, and in
// PodMetrics for single pods. A `workload` here is a name such as "Deployment/shop/web".
namespace plimsoll {

namespace kube {
class Quantity;
class WorkloadUsage;
}  // namespace kube

bool HasUsage(const Cluster& cluster);
// Like HasUsage, but KRR's recommendations do not count, since they do not say what a pod uses.
bool HasMeasuredUsage(const Cluster& cluster);

// The workload under which a pod's usage is kept. A pod that has none stands for itself.
std::string UsageOwnerOf(const Cluster& cluster, PodId pod);

// The name of the workload's WorkloadUsage, such as "deployment.web".
std::string UsageNameOf(std::string_view workload);

// Null if the input has no usage of the workload.
const kube::WorkloadUsage* UsageOf(const Cluster& cluster, std::string_view workload);

// The cores or bytes in a quantity of PodMetrics, which is not rounded to millicores.
double UsedAmountOf(const kube::Quantity& quantity);

// The cores or bytes of "cpu" or "memory" that one of the workload's pods uses on average, in one
// container or, if `container` is empty, in all.
std::optional<double> MeanOf(const kube::WorkloadUsage& usage, std::string_view resource,
                             std::string_view container = "");

// What the pod uses on average, in millicores and bytes. That is its workload's mean if there is a
// history, or else its own PodMetrics, or else the mean of its workload's. A pod that a plan has
// created, or that is pending, thus has its workload's usage. Absent if neither resource is known;
// if only one is, the other is 0.
std::optional<CpuAndMemory> MeanUsageOf(const Cluster& cluster, PodId pod);

// The millicores or bytes of kCpu or kMemory that the metrics API would report for the pod: its own
// PodMetrics, or else its workload's mean.
std::optional<std::int64_t> PresentUsageOf(const Cluster& cluster, PodId pod, ResourceId resource);

// Warns of the workloads that were measured at one moment, or for less than a day. `seconds` says
// for how long each was.
void WarnOfWeakUsage(const std::map<std::string, std::int64_t>& seconds, Notes& notes);
// The same for all the cluster's usage, for an answer that rests on MeanUsageOf.
void WarnOfWeakUsage(const Cluster& cluster, Notes& notes);

}  // namespace plimsoll
