#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>

namespace plimsoll {

// As kubectl does it: by an annotation that makes the template a new one.
void RestartWorkloads(ControlPlane& plane, std::string_view argument,
                      std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  const auto hindrance = [](const Object& workload) -> std::string {
    const bool is_paused =
        workload.key.kind == Kind::kDeployment && workload.As<kube::Workload>().spec().paused();
    return is_paused ? "is paused, and kubectl restarts no paused Deployment"
                     : HindranceToRolling(workload);
  };
  for (const ObjectKey& key : FindWorkloads(snapshot, argument, default_namespace, hindrance)) {
    Edit<kube::Workload>(snapshot, *snapshot.objects().Find(key), [&](kube::Workload& workload) {
      auto& annotations =
          *workload.mutable_spec()->mutable_template_()->mutable_metadata()->mutable_annotations();
      // A plan has no clock, so a saved cluster may have been restarted at this very time.
      const std::string* earlier = FindValue(annotations, kRestartedAtAnnotation);
      const bool is_taken = earlier != nullptr && *earlier == FormatTime(plane.now());
      SetValue(annotations, kRestartedAtAnnotation,
               FormatTime(plane.now() + std::chrono::seconds(is_taken ? 1 : 0)));
    });
    plane.controllers().control().Touch(key);
  }
}

}  // namespace plimsoll
