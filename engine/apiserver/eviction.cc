#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/eviction.h>
#include <plimsoll/proto/policy.pb.h>

// Follows kubernetes/pkg/registry/core/pod/storage/eviction.go.
namespace plimsoll {
namespace {

bool NeedsNoDisruption(const PodStatus& pod, const kube::PodDisruptionBudget& budget) {
  const kube::PodDisruptionBudget::Status& status = budget.status();
  const bool unready_may_go =
      budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow" ||
      (status.desired_healthy() > 0 && status.current_healthy() >= status.desired_healthy());
  return pod.phase == PodStatus::Phase::kPending || (!pod.ready && unready_may_go);
}

}  // namespace

bool IsUnderOneBudget(Snapshot& snapshot, PodId pod) {
  return snapshot.census().BudgetsOf(snapshot.pod(pod).cohort).size() == 1 &&
         snapshot.status(pod).phase != PodStatus::Phase::kPending;
}

bool CountsReplicas(const kube::PodDisruptionBudget& budget) {
  return budget.spec().has_max_unavailable() || budget.spec().min_available().text().ends_with('%');
}

std::string WhyBudgetAllowsNone(const Snapshot& snapshot, const ObjectKey& key, PodId pod) {
  const auto& budget = snapshot.objects().Find(key)->As<kube::PodDisruptionBudget>();
  const kube::PodDisruptionBudget::Status& status = budget.status();
  if (status.current_healthy() > status.desired_healthy() && status.expected_pods() > 0)
    return "allows no further disruption";
  if (status.expected_pods() > 0) {
    return fmt::format("needs {} healthy and has {}", status.desired_healthy(),
                       status.current_healthy());
  }
  const Controller& owner = snapshot.cohort(pod).controller;
  if (!CountsReplicas(budget) || (owner.kind && HasReplicas(*owner.kind)))
    return "expects no pods (status.expectedPods is 0), and so allows no disruption";
  return fmt::format(
      "allows no disruption, because its {} counts replicas, and {}",
      budget.spec().has_max_unavailable() ? "maxUnavailable" : "percentage",
      owner ? fmt::format("a {} has no scale subresource", snapshot.dictionary()[owner.kind_name])
            : "the pod has no controller");
}

std::string WhyEvictionIsRefused(Snapshot& snapshot, PodId pod) {
  const std::span<const ObjectKey> keys = snapshot.census().BudgetsOf(snapshot.pod(pod).cohort);
  if (keys.empty() || snapshot.status(pod).phase == PodStatus::Phase::kPending) return "";
  const Cluster& cluster = snapshot.cluster();
  if (keys.size() > 1) {
    std::vector<std::string> names;
    names.reserve(keys.size());
    for (const ObjectKey& key : keys) names.push_back(cluster.NameOf(key));
    return fmt::format("{} {} cover it, which eviction does not support", ListOf(names),
                       keys.size() == 2 ? "both" : "all");
  }
  const auto& budget = snapshot.objects().Find(keys[0])->As<kube::PodDisruptionBudget>();
  if (budget.status().disruptions_allowed() > 0 || NeedsNoDisruption(snapshot.status(pod), budget))
    return "";
  return cluster.NameOf(keys[0]) + " " + WhyBudgetAllowsNone(snapshot, keys[0], pod);
}

std::string SpendDisruption(Snapshot& snapshot, PodId pod) {
  const std::span<const ObjectKey> keys = snapshot.census().BudgetsOf(snapshot.pod(pod).cohort);
  if (keys.empty() || !snapshot.pod(pod).IsActive()) return "";
  if (std::string why_not = WhyEvictionIsRefused(snapshot, pod); !why_not.empty()) return why_not;
  const Object& object = *snapshot.objects().Find(keys[0]);
  const auto& budget = object.As<kube::PodDisruptionBudget>();
  if (NeedsNoDisruption(snapshot.status(pod), budget)) return "";
  if (budget.status().observed_generation() < budget.metadata().generation()) {
    return snapshot.cluster().NameOf(keys[0]) + " has changed since its status was worked out";
  }
  Edit<kube::PodDisruptionBudget>(snapshot, object, [](kube::PodDisruptionBudget& edited) {
    kube::PodDisruptionBudget::Status& status = *edited.mutable_status();
    status.set_disruptions_allowed(status.disruptions_allowed() - 1);
  });
  return "";
}

}  // namespace plimsoll
