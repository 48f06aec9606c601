#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/processors/admission/admission.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

void ApplyPodDefaults(kube::PodSpec& spec) {
  for (auto* containers : {spec.mutable_containers(), spec.mutable_init_containers()}) {
    for (kube::Container& container : *containers) {
      for (const kube::Amount& limit : container.resources().limits()) {
        if (FindValue(container.resources().requests(), limit.key()) == nullptr) {
          *container.mutable_resources()->add_requests() = limit;
        }
      }
      for (kube::Container::Port& port : *container.mutable_ports()) {
        if (spec.host_network() && port.host_port() == 0) port.set_host_port(port.container_port());
      }
    }
  }
}

}  // namespace

Admission::Admission(Snapshot& snapshot, const AdmissionOptions& /*options*/)
    : snapshot_(snapshot) {}

std::optional<Refusal> Admission::Admit(kube::Pod& pod) {
  kube::PodSpec& spec = *pod.mutable_spec();
  ApplyPodDefaults(spec);
  for (const Object* object : snapshot_.objects().OfKind(Kind::kPriorityClass)) {
    const auto& priority_class = object->As<kube::PriorityClass>();
    if (spec.priority_class_name().empty()
            ? priority_class.global_default()
            : spec.priority_class_name() == object->metadata->name()) {
      spec.set_priority(priority_class.value());
      spec.set_preemption_policy(priority_class.preemption_policy());
    }
  }
  return std::nullopt;
}

bool Admission::DependsOnSiblings(const kube::Pod& /*pod*/) const { return false; }
void Admission::Charge(const kube::Pod& /*pod*/, int /*sign*/) {}

}  // namespace plimsoll
