#include <cmath>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/hpa.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>

namespace plimsoll {
namespace {

// The one that kubectl would choose.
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
    throw InputError(Quoted(text) + " is not cpu:Q,memory:Q, a factor such as 0.5x, or vpa");
  }
  return requests;
}

// Its CPU and memory. A limit stands in for a missing request, as it will in the pod.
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
  const auto set = [](Repeated<kube::Amount>& amounts, const std::string& name, Quantity quantity) {
    EraseIf(amounts, [&](const kube::Amount& each) { return each.key() == name; });
    kube::Amount& amount = *amounts.Add();
    amount.set_key(name);
    amount.mutable_value()->set_text(quantity.ToString());
  };
  const Quantities limits = ToQuantities(resources.limits());
  for (const auto& [name, quantity] : requests) {
    set(*resources.mutable_requests(), name, quantity);
    const auto limit = limits.find(name);
    if (IsExtendedResource(name) || (limit != limits.end() && limit->second < quantity)) {
      set(*resources.mutable_limits(), name, quantity);
    }
  }
}

// A pod as it runs, with what admission and webhooks have added.
kube::PodSpec RunningSpecOf(PodControl& control, const Object& workload) {
  const std::optional<ObjectKey> replica_set =
      control.revisions().OriginalReplicaSetOf(workload.key);
  const bool is_unchanged = replica_set && control.revisions().NewRevisionOf(workload).empty();
  const Object* controller =
      is_unchanged ? control.snapshot().objects().Find(*replica_set) : nullptr;
  SpecDigest unused;
  return control.revisions()
      .DraftFor(controller != nullptr ? *controller : workload, unused)
      .spec();
}

}  // namespace

void ChangeRequests(ControlPlane& plane, std::string_view argument,
                    std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  PodControl& control = plane.controllers().control();
  const Assignment assignment = SplitAssignment(argument, "cpu:500m,memory:1Gi");
  const bool by_vpa = Lowercase(assignment.value) == "vpa";
  const std::optional<double> factor = ParseFactor(assignment.value);
  const Quantities given = by_vpa || factor ? Quantities() : ParseRequests(assignment.value);

  const auto main_name = [](const Object& workload) {
    const kube::PodTemplate& pod = PodTemplateOf(workload);
    return pod.spec().containers(MainContainerOf(pod)).name();
  };
  const auto hindrance = [&](const Object& workload) -> std::string {
    if (PodTemplateOf(workload).spec().containers().empty()) return "has no containers";
    if (by_vpa && Recommended(VpaOf(snapshot, workload), main_name(workload)).empty()) {
      return "has no recommendation from a VerticalPodAutoscaler";
    }
    return HindranceToRolling(workload);
  };

  for (const ObjectKey& key :
       FindWorkloads(snapshot, assignment.workload, default_namespace, hindrance)) {
    const Object& workload = *snapshot.objects().Find(key);
    const std::string name = main_name(workload);
    const kube::PodSpec before = RunningSpecOf(control, workload);
    kube::PodSpec after = before;
    const auto running =
        std::ranges::find(*after.mutable_containers(), name, &kube::Container::name);
    if (running == after.mutable_containers()->end()) continue;
    Quantities requests = by_vpa ? Recommended(VpaOf(snapshot, workload), name) : given;
    if (factor) requests = Multiplied(*running, *factor);
    SetRequests(requests, *running->mutable_resources());

    const kube::HorizontalPodAutoscaler* hpa = HpaOf(snapshot, workload);
    Edit<kube::Workload>(snapshot, workload, [&](kube::Workload& edited) {
      kube::Workload::Spec& spec = *edited.mutable_spec();
      kube::PodTemplate& pod = *spec.mutable_template_();
      SetRequests(
          requests,
          *pod.mutable_spec()->mutable_containers(MainContainerOf(pod))->mutable_resources());
      if (hpa != nullptr)
        spec.set_replicas(
            ReplicasAfterResize(*hpa, spec.replicas(), before, after, snapshot.notes()));
    });
    control.Touch(key);
  }
}

}  // namespace plimsoll
