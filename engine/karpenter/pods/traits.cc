#include <string_view>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/karpenter/pods/traits.h>
#include <plimsoll/proto/policy.pb.h>

// Follows karpenter/pkg/utils/pod/scheduling.go, pkg/utils/pdb/pdb.go and
// pkg/utils/disruption/disruption.go.
namespace plimsoll::karpenter {
namespace {

std::optional<Duration> ProtectionOf(std::string_view annotation, const Rules& rules) {
  if (annotation == "true") return Duration::max();
  if (annotation.empty() || !rules.reads_protection_durations) return std::nullopt;
  try {
    const Duration duration = ParseDuration(annotation);
    if (duration > Duration()) return duration;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

double DisruptionCostOf(const Dictionary& dictionary, const Cohort& cohort) {
  const Symbol annotation =
      dictionary[cohort.annotations].Get(symbols::Of("controller.kubernetes.io/pod-deletion-cost"));
  const double deletion_cost = ParseNumber(dictionary[annotation]).value_or(0);
  return std::clamp(1 + (deletion_cost / 0x1p27) + (cohort.shape->priority / 0x1p25), -10.0, 10.0);
}

bool IsUnready(const Snapshot& snapshot, PodId pod) {
  if (!snapshot.pod(pod).status || snapshot.status(pod).ready) return false;
  const kube::PodStatus status = Unpack(snapshot.dictionary(), snapshot.pod(pod).status);
  return std::ranges::any_of(status.conditions(), [](const kube::Condition& each) {
    return each.type() == "Ready" && each.status() == "False";
  });
}

}  // namespace

PodTraits TraitsOf(Dictionary& dictionary, const Cohort& cohort, const Keys& keys,
                   const Rules& rules) {
  PodTraits traits{
      .requests = cohort.shape->requests,
      .ports = cohort.shape->host_ports,
      .disruption_cost = DisruptionCostOf(dictionary, cohort),
      .protected_for =
          ProtectionOf(dictionary[dictionary[cohort.annotations].Get(keys.do_not_disrupt)], rules),
      .has_claims = !cohort.claims.empty(),
      .tolerates_disruption = Tolerates(dictionary[cohort.shape->tolerations], keys.disrupted)};

  const kube::ObjectMeta metadata = Unpack(dictionary, cohort.key.metadata);
  for (const kube::OwnerReference& owner : metadata.owner_references()) {
    const std::optional<Kind> kind = FindKind(owner.kind(), owner.api_version());
    traits.is_of_daemon_set |= kind == Kind::kDaemonSet;
    traits.is_of_node |= kind == Kind::kNode;
    traits.is_of_stateful_set |= kind == Kind::kStatefulSet;
  }

  if ((cohort.has_pod_level_requests && !rules.reads_pod_level_requests) ||
      (cohort.key.resize && !rules.follows_resizes)) {
    Quantities requests = PodRequests(Unpack(dictionary, cohort.key.spec),
                                      {.pod_level = rules.reads_pod_level_requests});
    requests["pods"] = Quantity::FromUnits(1);
    traits.requests = CompileAmounts(requests, dictionary);
  }
  if (cohort.has_sidecar_ports) {
    // Karpenter sees only the ports of `containers`, which come first.
    const kube::PodSpec spec = Unpack(dictionary, cohort.key.spec);
    std::size_t count = 0;
    for (const kube::Container& container : spec.containers())
      count += std::ranges::count_if(container.ports(),
                                     [](const auto& port) { return port.host_port() > 0; });
    traits.ports.resize(count);
  }
  return traits;
}

BudgetHold BudgetHoldOn(Snapshot& snapshot, PodId pod, const PodTraits& traits,
                        const Rules& rules) {
  if (!snapshot.pod(pod).IsActive() || traits.is_of_node || traits.tolerates_disruption)
    return BudgetHold::kNone;
  const std::span<const ObjectKey> keys = snapshot.census().BudgetsOf(snapshot.pod(pod).cohort);
  if (keys.size() > 1 && rules.two_budgets_block) return BudgetHold::kSeveral;
  for (const ObjectKey& key : keys) {
    const auto& budget = snapshot.objects().Find(key)->As<kube::PodDisruptionBudget>();
    if (budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow" && IsUnready(snapshot, pod))
      continue;
    const std::string& most = budget.spec().max_unavailable().text();
    if (most == "0" || most == "0%" || budget.spec().min_available().text() == "100%")
      return BudgetHold::kForEver;
    if (budget.status().disruptions_allowed() == 0) return BudgetHold::kForNow;
  }
  return BudgetHold::kNone;
}

bool PortsClash(const Dictionary& dictionary, std::span<const HostPort> ports,
                std::span<const HostPort> taken) {
  const auto is_any = [&](Symbol address) {
    return address == symbols::kAnyAddress || dictionary[address] == "::";
  };
  for (const HostPort& one : ports) {
    for (const HostPort& other : taken) {
      if (one.number == other.number && one.protocol == other.protocol &&
          (one.address == other.address || is_any(one.address) || is_any(other.address)))
        return true;
    }
  }
  return false;
}

}  // namespace plimsoll::karpenter
