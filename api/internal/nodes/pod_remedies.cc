#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/api/internal/nodes/remedy.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/budgets.h>
#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

std::string Kubectl(const Snapshot& snapshot, PodId pod, std::string_view rest) {
  const std::string_view name = snapshot.dictionary()[snapshot.cohort(pod).namespace_name];
  return fmt::format("kubectl -n {} {}", ShellWord(name), rest);
}

// The command that patches the pod's workload; none if its template cannot change.
std::optional<std::string> PatchWorkload(const Snapshot& snapshot, PodId pod,
                                         std::string_view json) {
  const std::string workload = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
  const std::string kind = workload.substr(0, workload.find('/'));
  if (kind != "Deployment" && kind != "StatefulSet") return std::nullopt;
  return Kubectl(snapshot, pod,
                 fmt::format("patch {}{} -p {}",
                             ShellWord(Lowercase(kind) + workload.substr(workload.rfind('/'))),
                             json.starts_with('[') ? " --type=json" : "", ShellWord(json)));
}

void SetCohort(Snapshot& snapshot, PodId id, CohortId cohort) {
  Pod pod = snapshot.pod(id);
  pod.cohort = cohort;
  snapshot.UpdatePod(id, pod);
}

// An empty `value` takes the annotation away.
Remedy Annotate(const Snapshot& snapshot, PodId pod, Symbol annotation, const std::string& value) {
  const std::string key(snapshot.dictionary()[annotation]);
  const auto apply = [=](Snapshot& edited, AutoscalerOptions&) {
    Dictionary& dictionary = edited.dictionary();
    CohortKey parts = edited.cohort(pod).key;
    kube::ObjectMeta metadata = Unpack(dictionary, parts.metadata);
    SetValue(*metadata.mutable_annotations(), key, value);
    parts.metadata = dictionary.InternMetadata(metadata.SerializeAsString());
    SetCohort(edited, pod, dictionary.Intern(parts));
  };
  const std::string json =
      fmt::format(R"({{"spec": {{"template": {{"metadata": {{"annotations": {{{:?}: {}}}}}}}}}}})",
                  key, value.empty() ? "null" : fmt::format("{:?}", value));
  if (auto patch = PatchWorkload(snapshot, pod, json))
    return {"annotate", "workload", *patch, apply};
  const std::string command =
      fmt::format("annotate --overwrite {} {}", ShellWord("pod/" + snapshot.pod(pod).Name()),
                  ShellWord(value.empty() ? key + "-" : key + "=" + value));
  return {"annotate", "pod", Kubectl(snapshot, pod, command), apply};
}

Remedy GiveUpLocalVolumes(const Snapshot& snapshot, PodId pod) {
  std::vector<std::string_view> names;
  for (const Symbol volume : snapshot.cohort(pod).local_volumes) {
    names.push_back(snapshot.dictionary()[volume]);
  }
  return Annotate(snapshot, pod, kSafeLocalVolumes, fmt::format("{}", fmt::join(names, ",")));
}

// One that allows a disruption, for the pods with the labels that all the workload's share.
std::optional<Remedy> AddBudget(const Snapshot& snapshot, PodId pod) {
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
  if (!BudgetsCanCountReplicas(snapshot.cohort(pod)) || terms.empty() || name.starts_with('-'))
    return std::nullopt;
  budget.mutable_metadata()->set_name(name);
  budget.mutable_metadata()->set_namespace_(
      std::string(dictionary[snapshot.cohort(pod).namespace_name]));
  budget.mutable_spec()->mutable_max_unavailable()->set_text("1");
  const std::string command =
      fmt::format("create pdb {} --max-unavailable=1 {}", ShellWord(name),
                  ShellWord(fmt::format("--selector={}", fmt::join(terms, ","))));
  return Remedy{"add", "disruption budget", Kubectl(snapshot, pod, command),
                [budget](Snapshot& edited, AutoscalerOptions&) {
                  Put(edited, Kind::kPodDisruptionBudget, budget);
                  Budgets(edited).Update();
                }};
}

// Lets one more pod be unavailable than is now, in each budget that allows none.
Remedy RelaxBudgets(const RemedyContext& context, PodId pod) {
  const Snapshot& snapshot = context.view.snapshot;
  BudgetTracker& budgets = context.judge.budgets();
  std::vector<ObjectKey> spent;
  std::ranges::copy_if(budgets.Covering(pod), std::back_inserter(spent),
                       [&](const ObjectKey& key) { return budgets.Left(key) < 1; });
  std::vector<std::string> commands;
  for (const ObjectKey& key : spent) {
    const auto& status = snapshot.objects().Find(key)->As<kube::PodDisruptionBudget>().status();
    const auto unavailable = std::int64_t{status.expected_pods()} - status.current_healthy();
    const std::string fields = BudgetsCanCountReplicas(snapshot.cohort(pod))
                                   ? fmt::format(R"("minAvailable": null, "maxUnavailable": {})",
                                                 std::max<std::int64_t>(0, unavailable) + 1)
                                   : fmt::format(R"("minAvailable": {}, "maxUnavailable": null)",
                                                 std::max(status.current_healthy(), 1) - 1);
    commands.push_back(Kubectl(
        snapshot, pod,
        fmt::format(R"(patch {} -p '{{"spec": {{{}}}}}')",
                    ShellWord(fmt::format("pdb/{}", snapshot.dictionary()[key.name])), fields)));
  }
  const auto apply = [spent](Snapshot& edited, AutoscalerOptions&) {
    for (const ObjectKey& key : spent) {
      const Object& object = *edited.objects().Find(key);
      const auto& status = object.As<kube::PodDisruptionBudget>().status();
      // No budget allows a disruption while none of its pods is healthy.
      const bool is_hopeless = status.current_healthy() == 0 && status.expected_pods() > 0;
      if (is_hopeless || status.disruptions_allowed() > 0) continue;
      Edit<kube::PodDisruptionBudget>(edited, object, [](kube::PodDisruptionBudget& budget) {
        budget.mutable_status()->set_disruptions_allowed(1);
      });
    }
  };
  return {"relax", "disruption budget", fmt::format("{}", fmt::join(commands, " && ")), apply};
}

// Sets a field of each of the pod's hard spread constraints.
std::optional<Remedy> RelaxSpread(const Snapshot& snapshot, PodId pod, std::string_view field,
                                  std::string_view value, auto set) {
  // By their places, since a merge would go by topologyKey, which two of them may share.
  std::vector<std::string> steps;
  const auto& constraints = snapshot.shape(pod).spread;
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    if (!constraints[i].required) continue;
    steps.push_back(fmt::format(
        R"({{"op": "add", "path": "/spec/template/spec/topologySpreadConstraints/{}/{}", "value": {:?}}})",
        i, field, value));
  }
  const auto patch = PatchWorkload(snapshot, pod, fmt::format("[{}]", fmt::join(steps, ", ")));
  if (!patch) return std::nullopt;
  const auto relax = [=](kube::PodSpec& spec) {
    for (auto& constraint : *spec.mutable_topology_spread_constraints())
      set(constraint, std::string(value));
  };
  return Remedy{
      "relax the spread of", "workload", *patch, [=](Snapshot& edited, AutoscalerOptions&) {
        SetCohort(edited, pod, WithSpec(edited.dictionary(), edited.pod(pod).cohort, relax));
      }};
}

}  // namespace

std::vector<Remedy> PodRemedies(const RemedyContext& context, const Blocker& blocker) {
  const Snapshot& snapshot = context.view.snapshot;
  const PodId pod = blocker.pod;
  const std::string_view reason = blocker.reason;
  std::vector<Remedy> remedies;
  const auto offer = [&](std::optional<Remedy> remedy) {
    if (remedy) remedies.push_back(std::move(*remedy));
  };
  if (reason == stays::kControllerNotFound) {
    offer(SetFlag("skip-nodes-with-custom-controller-pods", "false"));
  } else if (reason == stays::kMinReplicas) {
    const Object* controller = ControllerOf(snapshot.cluster(), snapshot.cohort(pod));
    const int replicas = controller != nullptr ? controller->Get<Workload>().replicas : 0;
    offer(SetFlag("min-replica-count", std::to_string(replicas), -replicas));
  } else if (reason == stays::kNotReplicated) {
    offer(Annotate(snapshot, pod, kSafeToEvict, "true"));
  } else if (reason == stays::kSystemPod) {
    offer(AddBudget(snapshot, pod));
    offer(Annotate(snapshot, pod, kSafeToEvict, "true"));
  } else if (reason == stays::kNotSafeToEvict || reason == stays::kOnCompletion) {
    offer(Annotate(snapshot, pod, kSafeToEvict, ""));
  } else if (reason == stays::kLocalStorage) {
    offer(GiveUpLocalVolumes(snapshot, pod));
  } else if (reason == stays::kBudget) {
    offer(RelaxBudgets(context, pod));
  } else if (blocker.misfit.plugin == "PodTopologySpread") {
    if (context.options.rules.taints_node_in_simulation) {
      offer(RelaxSpread(
          snapshot, pod, "nodeTaintsPolicy", "Honor",
          [](auto& each, std::string value) { each.set_node_taints_policy(std::move(value)); }));
    }
    offer(RelaxSpread(
        snapshot, pod, "whenUnsatisfiable", "ScheduleAnyway",
        [](auto& each, std::string value) { each.set_when_unsatisfiable(std::move(value)); }));
  }
  return remedies;
}

}  // namespace plimsoll
