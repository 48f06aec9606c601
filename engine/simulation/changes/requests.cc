#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/rollout.h>
#include <plimsoll/engine/simulation/changes/each_change.h>
#include <plimsoll/engine/simulation/changes/usage_requests.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>

namespace plimsoll {
namespace {

// The index of the container that kubectl would choose by default.
int MainContainerOf(const kube::PodTemplate& pod) {
  const std::string* name =
      FindValue(pod.metadata().annotations(), "kubectl.kubernetes.io/default-container");
  for (int i = 0; name != nullptr && i < pod.spec().containers_size(); ++i) {
    if (pod.spec().containers(i).name() == *name) return i;
  }
  return 0;
}

Quantities ParseRequests(std::string_view text) {
  Quantities requests;
  for (const std::string_view item : Split(text, ",")) {
    const std::size_t separator = item.find_first_of(":=");
    if (separator == std::string_view::npos) break;
    std::string name(Trim(item.substr(0, separator)));
    if (name.find('/') == std::string::npos && !name.starts_with("hugepages-")) {
      name = Lowercase(name);
      OneOf("", name, {"cpu", "memory", "ephemeral-storage"});
    }
    requests[name] = WithinField(name, [&] { return Quantity::Parse(item.substr(separator + 1)); });
    if (requests[name] < Quantity()) throw InputError(name, "must not be negative");
  }
  if (requests.empty() || requests.size() != Split(text, ",").size()) {
    throw InputError(Quoted(text) + " is not cpu:Q,memory:Q, a factor such as 0.5x, usage or vpa");
  }
  return requests;
}

// Returns the container's CPU and memory requests times `factor`. A missing request defaults to the
// limit, as it does in a pod.
Quantities Multiplied(const kube::Container& container, double factor) {
  Quantities present = ToQuantities(container.resources().requests());
  present.merge(ToQuantities(container.resources().limits()));
  Quantities requests;
  for (const auto& [name, quantity] : present) {
    const double product =
        std::ceil((quantity.ToDouble() * factor * (name == "cpu" ? 1000 : 1)) - 1e-6);
    if (name == "cpu")
      requests[name] = Quantity::Parse(fmt::format("{:.0f}m", std::max(product, 0.0)));
    if (name == "memory")
      requests[name] = Quantity::Parse(fmt::format("{:.0f}", std::max(product, 0.0)));
  }
  return requests;
}

Quantities Recommended(const kube::VerticalPodAutoscaler* vpa, const std::string& container) {
  if (vpa == nullptr) return {};
  for (const auto& each : vpa->status().recommendation().container_recommendations()) {
    if (each.container_name() == container) return ToQuantities(each.target());
  }
  return {};
}

// A limit below the new request rises to it, since the API server would refuse the pod otherwise.
void SetRequests(const Quantities& requests, kube::Resources& resources) {
  const Quantities limits = ToQuantities(resources.limits());
  for (const auto& [name, quantity] : requests) {
    SetAmount(*resources.mutable_requests(), name, quantity.ToString());
    const auto limit = limits.find(name);
    if (IsExtendedResource(name) || (limit != limits.end() && limit->second < quantity)) {
      SetAmount(*resources.mutable_limits(), name, quantity.ToString());
    }
  }
}

// The spec of the workload's pods as they run, with what admission and webhooks have added.
kube::PodSpec RunningSpecOf(PodControl& control, const Object& workload) {
  const std::optional<ObjectKey> replica_set =
      control.revisions().OriginalReplicaSetOf(workload.key);
  const bool is_unchanged = replica_set && control.revisions().NewRevisionOf(workload).empty();
  const Object* controller =
      is_unchanged ? control.snapshot().objects().Find(*replica_set) : nullptr;
  SpecDigest unused;
  kube::Pod pod =
      control.revisions().DraftFor(controller != nullptr ? *controller : workload, unused);
  // Admission adds its defaults even to a pod that it then refuses, as for a full quota.
  static_cast<void>(control.admission().Admit(pod));
  return pod.spec();
}

void SetRequestsFromUsage(ControlPlane& plane, std::string_view workloads,
                          std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  UsageRequests rule(snapshot);
  const auto why_not = [&](const Object& workload) {
    const std::string problem = WhyItDoesNotRoll(workload);
    return problem.empty() ? rule.WhyNotFor(workload) : problem;
  };
  for (const ObjectKey& key : FindWorkloads(snapshot, workloads, default_namespace, why_not)) {
    const Object& workload = *snapshot.objects().Find(key);
    auto changes = rule.Of(workload, RunningSpecOf(plane.controllers().control(), workload));
    if (changes.empty()) continue;
    Edit<kube::Workload>(snapshot, workload, [&](kube::Workload& edited) {
      kube::PodSpec& spec = *edited.mutable_spec()->mutable_template_()->mutable_spec();
      for (auto* containers : {spec.mutable_containers(), spec.mutable_init_containers()}) {
        for (kube::Container& container : *containers) {
          if (changes.contains(container.name()))
            SetRequests(changes[container.name()], *container.mutable_resources());
        }
      }
    });
    plane.controllers().NoteTemplate(key);
  }
  rule.AddNotes(snapshot.notes());
}

}  // namespace

void ChangeRequests(ControlPlane& plane, std::string_view argument,
                    std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  PodControl& control = plane.controllers().control();
  const Assignment assignment = SplitAssignment(argument, "cpu:500m,memory:1Gi");
  if (Lowercase(assignment.value) == "usage")
    return SetRequestsFromUsage(plane, assignment.workload, default_namespace);
  const bool by_vpa = Lowercase(assignment.value) == "vpa";
  const std::optional<double> factor = ParseFactor(assignment.value);
  const Quantities given = by_vpa || factor ? Quantities() : ParseRequests(assignment.value);

  const auto main_name = [](const Object& workload) {
    const kube::PodTemplate& pod = PodTemplateOf(workload);
    return pod.spec().containers(MainContainerOf(pod)).name();
  };
  const auto why_not = [&](const Object& workload) -> std::string {
    if (PodTemplateOf(workload).spec().containers().empty()) return "has no containers";
    if (by_vpa && Recommended(VpaOf(snapshot, workload), main_name(workload)).empty()) {
      return "has no recommendation from a VerticalPodAutoscaler";
    }
    return WhyItDoesNotRoll(workload);
  };

  const std::vector<ObjectKey> keys =
      FindWorkloads(snapshot, assignment.workload, default_namespace, why_not);
  for (const ObjectKey& key : keys) {
    const Object& workload = *snapshot.objects().Find(key);
    // A Rollout gets the change through the Deployment that it refers to, and must not get it
    // twice.
    const Object* source = key.kind == Kind::kRollout ? ReferencedBy(snapshot, workload) : nullptr;
    if (source != nullptr && std::ranges::count(keys, source->key) > 0) continue;
    const std::string name = main_name(workload);
    const kube::PodSpec spec = RunningSpecOf(control, workload);
    const auto running = std::ranges::find(spec.containers(), name, &kube::Container::name);
    if (running == spec.containers().end()) continue;
    Quantities requests = by_vpa ? Recommended(VpaOf(snapshot, workload), name) : given;
    if (factor) requests = Multiplied(*running, *factor);

    Edit<kube::Workload>(snapshot, workload, [&](kube::Workload& edited) {
      kube::PodTemplate& pod = *edited.mutable_spec()->mutable_template_();
      SetRequests(
          requests,
          *pod.mutable_spec()->mutable_containers(MainContainerOf(pod))->mutable_resources());
    });
    plane.controllers().NoteTemplate(key);
  }
}

}  // namespace plimsoll
