#include <algorithm>
#include <array>

#include <plimsoll/cloud/platforms.h>
#include <plimsoll/engine/autoscaling/node_health.h>

// Follows cluster-autoscaler/utils/kubernetes/ready.go and
// cluster-autoscaler/utils/taints/taints.go.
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

bool IsStartupTaint(std::string_view key, const NodeHealthOptions& options) {
  return key.starts_with("startup-taint.cluster-autoscaler.kubernetes.io/") ||
         key.starts_with("ignore-taint.cluster-autoscaler.kubernetes.io/") ||
         std::ranges::count(options.startup_taints, key) > 0 ||
         std::ranges::any_of(options.startup_taint_prefixes,
                             [&](const std::string& prefix) { return key.starts_with(prefix); });
}

bool IsStatusTaint(std::string_view key, const NodeHealthOptions& options) {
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
      verdict.suspended |= options_.knows_suspended_nodes && status == symbols::Of("True") &&
                           dictionary_[type] == "Suspended";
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

TaintsId NodeInspector::TaintsOnceStarted(TaintsId id) {
  // The agents of Cilium and of the EBS and EFS drivers remove their own `agent-not-ready` taints,
  // even if no --startup-taint names them.
  const auto is_lifted = [&](const Taint& taint) {
    const std::string_view key = dictionary_[taint.key];
    return IsStartupTaint(key, options_) || key.ends_with("/agent-not-ready");
  };
  if (std::ranges::none_of(dictionary_[id], is_lifted)) return id;
  Taints taints = dictionary_[id];
  std::erase_if(taints, is_lifted);
  return dictionary_.Intern(std::move(taints));
}

// A GPU node turns ready some time before its device plugin has registered the GPUs.
bool NodeInspector::AwaitsGpus(const Node& node) {
  std::optional<bool>& labelled = has_gpu_label_.Reach(node.labels);
  if (!labelled)
    labelled =
        GpuTypeOf(dictionary_, node.labels) && !HasGpusThroughClaims(dictionary_, node.labels);
  if (!*labelled) return false;
  const Amounts& allocatable = dictionary_[node.allocatable];
  return AmountOf(allocatable, kGpu) == 0 &&
         AmountOf(allocatable, dictionary_.FindResource("microsoft.com/directx")) == 0;
}

NodeHealth NodeInspector::HealthOf(const Node& node, Present now) {
  const TaintsVerdict& taints = Inspect(node.taints);
  if (Inspect(node.conditions).ready && !taints.unready) {
    if (node.unschedulable) return NodeHealth::kCordoned;
    if (!taints.starting && !AwaitsGpus(node)) return NodeHealth::kUsable;
  }
  if (IsSuspended(node)) return NodeHealth::kUnready;
  return now.HasReached(node.created + options_.max_node_startup_time) ? NodeHealth::kUnready
                                                                       : NodeHealth::kStarting;
}

}  // namespace plimsoll
