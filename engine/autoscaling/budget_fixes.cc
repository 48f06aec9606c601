#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/eviction.h>
#include <plimsoll/engine/autoscaling/budget_fixes.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>
#include <plimsoll/engine/controllers/budgets.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

using Budget = kube::PodDisruptionBudget;

std::string BudgetWord(const Snapshot& snapshot, const ObjectKey& key) {
  return ShellWord(fmt::format("pdb/{}", snapshot.dictionary()[key.name]));
}

// The budget with the smallest change that lets one pod go, and with the status that follows.
Budget Relaxed(Snapshot& snapshot, const Object& stored, PodId pod) {
  const auto& before = stored.As<Budget>();
  Budget budget = before;
  budget.mutable_spec()->clear_min_available();
  budget.mutable_spec()->mutable_max_unavailable()->set_text("1");
  RecountBudget(snapshot, stored, budget);
  const int expected = budget.status().expected_pods();
  const int healthy = budget.status().current_healthy();
  // `maxUnavailable` needs a controller with a replica count. Without one the budget allows no
  // disruption, so `minAvailable` is lowered instead. For a controller of an unknown kind, only a
  // budget that already counts its replicas shows that it has them.
  const bool has_replicas = CountsReplicas(before)
                                ? before.status().expected_pods() > 0
                                : snapshot.cohort(pod).controller.kind.has_value();
  if (expected == 0 || !has_replicas) {
    budget.mutable_spec()->clear_max_unavailable();
    budget.mutable_spec()->mutable_min_available()->set_text(
        std::to_string(std::max(healthy - 1, 0)));
  } else {
    budget.mutable_spec()->mutable_max_unavailable()->set_text(
        std::to_string(std::max(expected - healthy, 0) + 1));
  }
  RecountBudget(snapshot, stored, budget);
  return budget;
}

std::string PatchOf(const Budget::Spec& spec) {
  const auto json = [](const kube::IntOrPercent& figure) {
    return figure.text().empty() ? "null" : figure.text();
  };
  return fmt::format(R"({{"spec": {{"minAvailable": {}, "maxUnavailable": {}}}}})",
                     json(spec.min_available()), json(spec.max_unavailable()));
}

}  // namespace

std::optional<Fix> AddBudget(const Snapshot& snapshot, PodId pod) {
  const Dictionary& dictionary = snapshot.dictionary();
  const std::string workload = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
  kube::PodDisruptionBudget budget;
  std::vector<std::string> terms;
  for (const auto& [key, value] : dictionary[snapshot.cohort(pod).labels]) {
    const std::string_view name = dictionary[key];
    if (name.ends_with("-hash") || name.ends_with("/pod-name") || name.ends_with("/pod-index"))
      continue;
    SetValue(*budget.mutable_spec()->mutable_selector()->mutable_match_labels(), name,
             dictionary[value]);
    terms.push_back(fmt::format("{}={}", name, dictionary[value]));
  }
  std::ranges::sort(terms);
  const std::string name = workload.substr(workload.rfind('/') + 1);
  const std::optional<Kind> kind = snapshot.cohort(pod).controller.kind;
  if (!kind || !HasReplicas(*kind) || terms.empty() || name.starts_with('-')) return std::nullopt;
  budget.mutable_metadata()->set_name(name);
  budget.mutable_metadata()->set_namespace_(
      std::string(dictionary[snapshot.cohort(pod).namespace_name]));
  budget.mutable_spec()->mutable_max_unavailable()->set_text("1");
  const std::string command =
      fmt::format("create pdb {} --max-unavailable=1 {}", ShellWord(name),
                  ShellWord(fmt::format("--selector={}", fmt::join(terms, ","))));
  return Fix{"add", "disruption budget", Kubectl(snapshot, pod, command),
             [budget](Snapshot& edited) {
               Put(edited, Kind::kPodDisruptionBudget, budget);
               Budgets(edited).Update();
             }};
}

std::optional<Fix> RelaxBudgets(Snapshot& snapshot, PodId pod) {
  std::vector<std::pair<ObjectKey, Budget>> relaxed;
  std::vector<std::string> commands;
  for (const ObjectKey& key : snapshot.census().BudgetsOf(snapshot.pod(pod).cohort)) {
    const Object& stored = *snapshot.objects().Find(key);
    if (stored.As<Budget>().status().disruptions_allowed() > 0) continue;
    const Budget& budget = relaxed.emplace_back(key, Relaxed(snapshot, stored, pod)).second;
    const std::string patch = PatchOf(budget.spec());
    // The budget already says this, and only its status lags behind.
    if (patch == PatchOf(stored.As<Budget>().spec())) return std::nullopt;
    commands.push_back(Kubectl(
        snapshot, pod, fmt::format("patch {} -p {}", BudgetWord(snapshot, key), ShellWord(patch))));
  }
  return Fix{"relax", "disruption budget", fmt::to_string(fmt::join(commands, " && ")),
             [relaxed](Snapshot& edited) {
               for (const auto& [key, budget] : relaxed) {
                 if (edited.objects().Find(key) != nullptr) Put(edited, key.kind, budget);
               }
             }};
}

std::optional<Fix> KeepOneBudget(Snapshot& snapshot, PodId pod) {
  const std::span<const ObjectKey> covering = snapshot.census().BudgetsOf(snapshot.pod(pod).cohort);
  const Objects& objects = snapshot.objects();
  const ObjectKey kept = std::ranges::max(covering, {}, [&](const ObjectKey& key) {
    return objects.Find(key)->As<Budget>().status().desired_healthy();
  });
  std::vector<ObjectKey> others;
  std::vector<std::string> words;
  for (const ObjectKey& key : covering) {
    if (key == kept) continue;
    if (*objects.FindModel<SelectorId>(key) != *objects.FindModel<SelectorId>(kept))
      return std::nullopt;
    others.push_back(key);
    words.push_back(BudgetWord(snapshot, key));
  }
  return Fix{"delete", "duplicate budget",
             Kubectl(snapshot, pod, fmt::format("delete {}", fmt::join(words, " "))),
             [others](Snapshot& edited) {
               for (const ObjectKey& key : others) {
                 if (edited.objects().Find(key) != nullptr) edited.EraseObject(key);
               }
             }};
}

}  // namespace plimsoll
