#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/processors/admission/lookup.h>
#include <plimsoll/processors/admission/pod_resources.h>
#include <plimsoll/processors/admission/quota_usage.h>

// Follows kubernetes/pkg/quota/v1/evaluator/core/pods.go and
// kubernetes/pkg/controller/resourcequota/resource_quota_controller.go.

namespace plimsoll::admission {
namespace {

bool CrossesNamespaces(const kube::PodAffinity& affinity) {
  const auto crosses = [](const kube::PodAffinity::Term& term) {
    return !term.namespaces().empty() || term.has_namespace_selector();
  };
  return std::ranges::any_of(affinity.required(), crosses) ||
         std::ranges::any_of(affinity.preferred(), crosses,
                             &kube::PodAffinity::Preference::pod_affinity_term);
}

bool MatchesScope(const kube::ResourceQuota::Scope& scope, const kube::PodSpec& spec) {
  const std::string& name = scope.scope_name();
  if (name == "Terminating") return spec.has_active_deadline_seconds();
  if (name == "NotTerminating") return !spec.has_active_deadline_seconds();
  if (name == "BestEffort") return IsBestEffort(spec);
  if (name == "NotBestEffort") return !IsBestEffort(spec);
  if (name == "CrossNamespacePodAffinity") {
    return CrossesNamespaces(spec.affinity().pod_affinity()) ||
           CrossesNamespaces(spec.affinity().pod_anti_affinity());
  }
  if (name != "PriorityClass") return false;

  const bool has_class = !spec.priority_class_name().empty();
  const bool is_listed =
      has_class && std::ranges::count(scope.values(), spec.priority_class_name()) > 0;
  if (scope.operator_() == "In") return is_listed;
  if (scope.operator_() == "NotIn") return !is_listed;
  return scope.operator_() == "DoesNotExist" ? !has_class : has_class;
}

// The resources for which a quota can restrict both requests and limits.
bool IsCompute(std::string_view resource) {
  return IsCpuOrMemory(resource) || resource == "ephemeral-storage";
}

// A finished pod uses no resources, but still counts as an object.
Quantities FinishedPodUsage() { return {{"count/pods", Quantity::FromUnits(1)}}; }

// Quotas also stop counting a pod that outlasts its grace period, as on an unreachable node.
bool UsesNothing(const Snapshot& snapshot, const Pod& pod) {
  return pod.state == Pod::State::kFinished ||
         (pod.IsTerminating() && pod.node &&
          IsUnreachable(snapshot.dictionary(), snapshot.node(pod.node)));
}

Quantities CountUsage(Snapshot& snapshot, const Object& quota) {
  Quantities total;
  Census& census = snapshot.census();
  for (const CohortId cohort : census.Find({Trait::InNamespace(quota.key.namespace_name)})) {
    if (census.MembersOf(cohort).empty()) continue;
    const kube::PodSpec spec =
        Unpack(snapshot.dictionary(), snapshot.dictionary()[cohort].key.spec);
    if (!IsInScope(quota.As<kube::ResourceQuota>(), spec)) continue;
    const Quantities usage = QuotaUsage(spec);
    for (const PodId pod : census.MembersOf(cohort)) {
      AddTo(total, UsesNothing(snapshot, snapshot.pod(pod)) ? FinishedPodUsage() : usage);
    }
  }
  return total;
}

}  // namespace

bool IsInScope(const kube::ResourceQuota& quota, const kube::PodSpec& spec) {
  const auto matches = [&](const auto& scope) { return MatchesScope(scope, spec); };
  const auto matches_named = [&](const std::string& name) {
    kube::ResourceQuota::Scope scope;
    scope.set_scope_name(name);
    return matches(scope);
  };
  return std::ranges::all_of(quota.spec().scopes(), matches_named) &&
         std::ranges::all_of(quota.spec().scope_selector().match_expressions(), matches);
}

bool LimitsPods(std::string_view key) {
  constexpr std::string_view kRequests = "requests.";
  constexpr std::string_view kLimits = "limits.";
  if (key.starts_with(kLimits)) return IsCompute(key.substr(kLimits.size()));
  if (key.starts_with(kRequests)) {
    key.remove_prefix(kRequests.size());
    return IsCompute(key) || IsHugePages(key) || IsExtendedResource(key);
  }
  return key == "pods" || key == "count/pods" || IsCompute(key) || IsHugePages(key);
}

Quantities QuotaUsage(const kube::PodSpec& spec) {
  auto [requests, limits] = PodTotals(spec);
  for (const auto& [resource, overhead] : ToQuantities(spec.overhead())) {
    requests[resource] += overhead;
    // Overhead is added only to a limit that is set.
    if (limits[resource] > Quantity()) limits[resource] += overhead;
  }
  Quantities usage = {{"pods", Quantity::FromUnits(1)}, {"count/pods", Quantity::FromUnits(1)}};
  for (const auto& [resource, request] : requests) {
    usage[resource] = usage["requests." + resource] = request;
  }
  for (const auto& [resource, limit] : limits) usage["limits." + resource] = limit;
  std::erase_if(usage, [](const auto& entry) { return !LimitsPods(entry.first); });
  return usage;
}

void ChargeQuotas(Snapshot& snapshot, const kube::Pod& pod, int sign) {
  const auto quotas = InNamespaceOf(snapshot.cluster(), pod, Kind::kResourceQuota);
  if (quotas.empty()) return;
  const bool finished = pod.status().phase() == "Succeeded" || pod.status().phase() == "Failed";
  const Quantities usage = finished ? FinishedPodUsage() : QuotaUsage(pod.spec());
  for (const Object* object : quotas) {
    if (!IsInScope(object->As<kube::ResourceQuota>(), pod.spec())) continue;
    Edit<kube::ResourceQuota>(snapshot, *object, [&](kube::ResourceQuota& quota) {
      Quantities used = ToQuantities(quota.status().used());
      for (auto& [key, total] : used) {
        const auto share = usage.find(key);
        if (share == usage.end()) continue;
        // A dump's quotas and pods are listed at different moments, and may disagree.
        total = sign > 0 ? total + share->second : std::max(total - share->second, Quantity());
      }
      *quota.mutable_status()->mutable_used() = ToAmounts(used);
    });
  }
}

void RecountQuotas(Snapshot& snapshot) {
  for (const Object* object : snapshot.objects().OfKind(Kind::kResourceQuota)) {
    const auto& stored = object->As<kube::ResourceQuota>();
    const Quantities hard = ToQuantities(stored.spec().hard());
    if (hard == ToQuantities(stored.status().hard())) continue;

    Quantities used = ToQuantities(stored.status().used());
    std::erase_if(used, [&](const auto& entry) { return !hard.contains(entry.first); });
    Quantities counted = CountUsage(snapshot, *object);
    for (const auto& [key, limit] : hard) {
      if (LimitsPods(key)) used[key] = counted[key];
    }
    Edit<kube::ResourceQuota>(snapshot, *object, [&](kube::ResourceQuota& quota) {
      *quota.mutable_status()->mutable_hard() = quota.spec().hard();
      *quota.mutable_status()->mutable_used() = ToAmounts(used);
    });
  }
}

}  // namespace plimsoll::admission
