#include <plimsoll/processors/admission/plugins/plugins.h>
#include <plimsoll/processors/admission/pod_resources.h>
#include <plimsoll/processors/admission/tolerations.h>

// Follows kubernetes/plugin/pkg/admission/extendedresourcetoleration/admission.go.

namespace plimsoll::admission {
namespace {

// A pod that requests an extended resource, such as a GPU, tolerates the taint of that name.
class ExtendedResourceTolerationPlugin final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  Objection Mutate(kube::Pod& pod) override {
    TolerationList& tolerations = *pod.mutable_spec()->mutable_tolerations();
    for (const auto& [resource, amount] : ContainerTotals(pod.spec()).requests) {
      if (!IsExtendedResource(resource)) continue;
      kube::Toleration wanted = TolerationOf(resource, "NoSchedule");
      const auto same = std::ranges::find_if(tolerations, [&](const kube::Toleration& each) {
        return each.key() == wanted.key() && each.operator_() == wanted.operator_() &&
               each.effect() == wanted.effect() && each.value().empty();
      });
      (same != tolerations.end() ? *same : *tolerations.Add()) = std::move(wanted);
    }
    return {};
  }
};

}  // namespace

Plugin ExtendedResourceToleration(Snapshot& snapshot, const AdmissionOptions& options) {
  return std::make_unique<ExtendedResourceTolerationPlugin>(snapshot, options);
}

}  // namespace plimsoll::admission
