#include <array>

#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/scaleup/node_health.h>

namespace plimsoll {
namespace {

constexpr auto kUnreadyTaints = std::to_array<std::string_view>({
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/network-unavailable",
});

constexpr auto kOtherPassingTaints = std::to_array<std::string_view>({
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
    "node.kubernetes.io/unreachable",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/pid-pressure",
    "node.cloudprovider.kubernetes.io/uninitialized",
    "node.cloudprovider.kubernetes.io/shutdown",
    "cloud.google.com/impending-node-termination",
    "NodeWithImpairedVolumes",
});

bool IsStartupTaint(std::string_view key, const AutoscalerOptions& options) {
  return key.starts_with("startup-taint.cluster-autoscaler.kubernetes.io/") ||
         key.starts_with("ignore-taint.cluster-autoscaler.kubernetes.io/") ||
         std::ranges::count(options.startup_taints, key) > 0;
}

bool IsStatusTaint(std::string_view key, const AutoscalerOptions& options) {
  return key.starts_with("status-taint.cluster-autoscaler.kubernetes.io/") ||
         std::ranges::count(options.status_taints, key) > 0 ||
         std::ranges::count(kOtherPassingTaints, key) > 0;
}

}  // namespace

const NodeInspector::ConditionsVerdict& NodeInspector::Inspect(ConditionsId id) {
  std::optional<ConditionsVerdict>& known = conditions_.Reach(id);
  if (known) return *known;
  ConditionsVerdict verdict;
  bool troubled = false;
  for (const auto& [type, status, since] : dictionary_[id]) {
    if (type == symbols::Of("Ready")) {
      verdict.ready = true;
      troubled |= status == symbols::Of("False") || status == symbols::Of("Unknown");
    } else if (type == symbols::Of("DiskPressure") || type == symbols::Of("NetworkUnavailable")) {
      troubled |= status == symbols::Of("True");
    } else {
      continue;
    }
    verdict.since = std::max(verdict.since, since);
  }
  verdict.ready &= !troubled;
  return known.emplace(verdict);
}

const NodeInspector::TaintsVerdict& NodeInspector::Inspect(TaintsId id) {
  std::optional<TaintsVerdict>& known = taints_.Reach(id);
  if (known) return *known;
  TaintsVerdict verdict;
  Taints lasting;
  for (const Taint& taint : dictionary_[id]) {
    const std::string_view key = dictionary_[taint.key];
    if (std::ranges::count(kUnreadyTaints, key) > 0) {
      verdict.unready = true;
    } else if (IsStartupTaint(key, options_)) {
      verdict.starting = true;
    } else if (!IsStatusTaint(key, options_)) {
      lasting.push_back(taint);
    }
  }
  verdict.lasting = dictionary_.Intern(std::move(lasting));
  return known.emplace(verdict);
}

// A GPU node turns ready some time before its device plugin has registered the GPUs.
bool NodeInspector::AwaitsGpus(const Node& node) {
  std::optional<bool>& labelled = has_gpu_label_.Reach(node.labels);
  if (!labelled) labelled = static_cast<bool>(GpuTypeOf(dictionary_, node.labels));
  if (!*labelled) return false;
  const Amounts& allocatable = dictionary_[node.allocatable];
  return AmountOf(allocatable, kGpu) == 0 &&
         AmountOf(allocatable, dictionary_.FindResource("microsoft.com/directx")) == 0;
}

NodeHealth NodeInspector::HealthOf(const Node& node, Time now) {
  const TaintsVerdict& taints = Inspect(node.taints);
  if (Inspect(node.conditions).ready && !taints.unready) {
    if (node.unschedulable) return NodeHealth::kCordoned;
    if (!taints.starting && !AwaitsGpus(node)) return NodeHealth::kUsable;
  }
  return node.created + options_.max_node_startup_time > now ? NodeHealth::kStarting
                                                             : NodeHealth::kUnready;
}

}  // namespace plimsoll
