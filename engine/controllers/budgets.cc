#include <fmt/core.h>

#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/budgets.h>
#include <plimsoll/engine/controllers/int_or_percent.h>
#include <plimsoll/engine/controllers/ownership.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

struct Coverage {
  int pods = 0;
  int healthy = 0;
  std::int64_t replicas = 0;  // What their workloads want; 0 if one of them cannot say.
};

Coverage CoverageOf(Snapshot& snapshot, const Object& budget) {
  Coverage coverage;
  std::set<ObjectKey> workloads;
  const PodQuery covered{.matchers = {{budget.Get<SelectorId>(), {budget.key.namespace_name}}}};
  bool can_count = true;
  for (const CohortId id : snapshot.census().Find(covered)) {
    const std::size_t members = snapshot.census().MembersOf(id).size();
    if (members == 0) continue;
    const Census::Headcount headcount = snapshot.census().HeadcountOf(id);
    coverage.pods += static_cast<int>(members);
    coverage.healthy += headcount.available;
    const Cohort& cohort = snapshot.dictionary()[id];
    if (!cohort.controller) continue;
    can_count &= BudgetsCanCountReplicas(cohort);
    const Object* workload = WorkloadOf(snapshot.cluster(), cohort);
    if (workload == nullptr) {
      coverage.replicas += headcount.active;
    } else if (workloads.insert(workload->key).second) {
      coverage.replicas += workload->Get<Workload>().replicas;
    }
  }
  if (!can_count) coverage.replicas = 0;
  return coverage;
}

bool GoesForFree(const PodStatus& pod, const kube::PodDisruptionBudget& budget) {
  const kube::PodDisruptionBudget::Status& status = budget.status();
  const bool unready_may_go =
      budget.spec().unhealthy_pod_eviction_policy() == "AlwaysAllow" ||
      (status.desired_healthy() > 0 && status.current_healthy() >= status.desired_healthy());
  return pod.phase == PodStatus::Phase::kPending || (!pod.ready && unready_may_go);
}

}  // namespace

Budgets::Budgets(Snapshot& snapshot) : snapshot_(snapshot) {
  for (const Object* budget : snapshot.objects().OfKind(Kind::kPodDisruptionBudget)) {
    if (!budget->As<kube::PodDisruptionBudget>().has_status()) touched_.insert(budget->key);
  }
}

void Budgets::Touch(CohortId cohort) {
  for (const ObjectKey& key : snapshot_.census().BudgetsOf(cohort)) touched_.insert(key);
}

void Budgets::Update() {
  for (const ObjectKey& key : std::exchange(touched_, {})) {
    if (const Object* budget = snapshot_.objects().Find(key)) Recount(*budget);
  }
}

void Budgets::Recount(const Object& budget) {
  const Coverage coverage = CoverageOf(snapshot_, budget);
  Edit<kube::PodDisruptionBudget>(snapshot_, budget, [&](kube::PodDisruptionBudget& edited) {
    const std::string& at_least = edited.spec().min_available().text();
    const bool counts_pods = !edited.spec().has_max_unavailable() && !at_least.ends_with('%');
    std::int64_t expected = counts_pods ? coverage.pods : coverage.replicas;
    if (counts_pods && at_least.empty()) expected = 0;
    const std::int64_t desired =
        edited.spec().has_max_unavailable()
            ? expected - ShareOf(edited.spec().max_unavailable().text(), expected, Rounding::kUp)
            : ShareOf(at_least, expected, Rounding::kUp);

    const auto narrow = [](std::int64_t count) {
      return static_cast<int>(std::clamp<std::int64_t>(count, 0, std::numeric_limits<int>::max()));
    };
    kube::PodDisruptionBudget::Status& status = *edited.mutable_status();
    status.Clear();
    status.set_observed_generation(edited.metadata().generation());
    status.set_expected_pods(narrow(expected));
    status.set_desired_healthy(narrow(desired));
    status.set_current_healthy(coverage.healthy);
    status.set_disruptions_allowed(expected > 0 ? narrow(coverage.healthy - narrow(desired)) : 0);
  });
}

std::string Budgets::Objection(PodId pod) {
  const std::span<const ObjectKey> keys = snapshot_.census().BudgetsOf(snapshot_.pod(pod).cohort);
  if (keys.empty() || snapshot_.status(pod).phase == PodStatus::Phase::kPending) return "";
  const Cluster& cluster = snapshot_.cluster();
  if (keys.size() > 1) {
    return fmt::format("{} and {} both cover it, which eviction does not support",
                       cluster.NameOf(keys[0]), cluster.NameOf(keys[1]));
  }
  Update();
  const auto& budget = snapshot_.objects().Find(keys[0])->As<kube::PodDisruptionBudget>();
  const kube::PodDisruptionBudget::Status& status = budget.status();
  if (status.disruptions_allowed() > 0 || GoesForFree(snapshot_.status(pod), budget)) return "";
  if (status.expected_pods() == 0) {
    return cluster.NameOf(keys[0]) + " can count no replicas, and so allows no disruption";
  }
  if (status.current_healthy() > status.desired_healthy()) {
    return cluster.NameOf(keys[0]) + " allows no further disruption";
  }
  return fmt::format("{} needs {} healthy and has {}", cluster.NameOf(keys[0]),
                     status.desired_healthy(), status.current_healthy());
}

std::string Budgets::Spend(PodId pod) {
  const std::span<const ObjectKey> keys = snapshot_.census().BudgetsOf(snapshot_.pod(pod).cohort);
  if (keys.empty() || !snapshot_.pod(pod).IsActive()) return "";
  if (std::string objection = Objection(pod); !objection.empty()) return objection;
  const Object& object = *snapshot_.objects().Find(keys[0]);
  const auto& budget = object.As<kube::PodDisruptionBudget>();
  if (GoesForFree(snapshot_.status(pod), budget)) return "";
  if (budget.status().observed_generation() < budget.metadata().generation()) {
    return snapshot_.cluster().NameOf(keys[0]) + " has changed since its status was worked out";
  }
  Edit<kube::PodDisruptionBudget>(snapshot_, object, [](kube::PodDisruptionBudget& edited) {
    kube::PodDisruptionBudget::Status& status = *edited.mutable_status();
    status.set_disruptions_allowed(status.disruptions_allowed() - 1);
  });
  return "";
}

}  // namespace plimsoll
