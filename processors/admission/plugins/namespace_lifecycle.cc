#include <fmt/core.h>

#include <plimsoll/processors/admission/plugins/plugins.h>

namespace plimsoll::admission {
namespace {

// Nothing new enters a namespace that is being deleted. The real plugin also refuses a pod whose
// namespace does not exist, but a dump that lacks one does not show that.
class NamespaceLifecyclePlugin final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  Objection Mutate(kube::Pod& pod) override {
    if (NamespaceOf(cluster_, pod).status().phase() != "Terminating") return {};
    return fmt::format(
        "unable to create new content in namespace {} because it is being terminated",
        pod.metadata().namespace_());
  }
};

}  // namespace

Plugin NamespaceLifecycle(Snapshot& snapshot, const AdmissionOptions& options) {
  return std::make_unique<NamespaceLifecyclePlugin>(snapshot, options);
}

}  // namespace plimsoll::admission
