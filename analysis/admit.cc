#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/context.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/controllers/inference.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/engine/simulation/settle/settle.h>
#include <plimsoll/proto/admit.pb.h>

namespace plimsoll {
namespace {

using AdmitRow = results::Admit::Object;

AdmitRow& AddAllowedRow(Kind kind, const kube::ObjectMeta& metadata, results::Admit& result) {
  AdmitRow& row = *result.add_objects();
  row.set_object(ObjectName(InfoOf(kind).name, metadata.namespace_(), metadata.name()));
  row.set_allowed(true);
  return row;
}

void SetError(const AdmissionError& error, AdmitRow& row) {
  row.set_allowed(false);
  row.set_plugin(error.plugin);
  row.set_reason(error.reason);
}

void SetAdmittedPod(const kube::Pod& pod, AdmitRow& row) {
  results::Admit::Pod& admitted = *row.mutable_pod();
  admitted.set_api_version("v1");
  admitted.set_kind("Pod");
  *admitted.mutable_metadata() = pod.metadata();
  *admitted.mutable_spec() = pod.spec();
}

void JudgePod(kube::Pod pod, Admission& admission, results::Admit& result) {
  AdmitRow& row = AddAllowedRow(Kind::kPod, pod.metadata(), result);
  if (const std::optional<AdmissionError> error = admission.Admit(pod)) {
    SetError(*error, row);
  } else {
    SetAdmittedPod(pod, row);
  }
}

// Returns the pods that the controllers create. Each pod is marked ready at once, so that a rollout
// or a StatefulSet continues to its last pod, or to the first that admission rejects.
PodList RunToTheEnd(Controllers& controllers) {
  Snapshot& snapshot = controllers.control().snapshot();
  const std::size_t first = snapshot.cluster().pods.size();
  PodList made;
  for (controllers.RunOnce(); first + made.size() < snapshot.cluster().pods.size();
       controllers.RunOnce()) {
    while (first + made.size() < snapshot.cluster().pods.size()) {
      const PodId id = made.emplace_back(first + made.size());
      Pod pod = snapshot.pod(id);
      pod.status = RunningStatus(snapshot.dictionary());
      snapshot.UpdatePod(id, pod);
      controllers.control().Touch(id);
    }
  }
  return made;
}

void JudgeObject(const Manifest& manifest, AnalysisContext& context, results::Admit& result) {
  Snapshot& snapshot = context.snapshot();
  const Snapshot::Trial trial(snapshot);
  EventRecord record;
  Controllers controllers(snapshot, context.components().admission, record, context.plane().now(),
                          context.components().admission_plugins);
  controllers.control().TakeTouched();  // The other workloads stay as they are.
  ApplyManifests(controllers, {.objects = {manifest}}, context.plane().kubernetes_rules());
  controllers.CheckPodLimit();
  const PodList pods = RunToTheEnd(controllers);

  AdmitRow& row = AddAllowedRow(manifest.kind, MetadataOf(*manifest.message), result);
  if (!record.rejections.empty()) {
    const EventRecord::Rejection& rejection = record.rejections.begin()->second;
    SetError(rejection.error, row);
    row.set_refused_pod_count(rejection.pod_count);
  }
  for (const PodId id : pods) {
    const kube::Pod pod = ExportPod(snapshot.dictionary(), snapshot.pod(id), {});
    AdmitRow& pod_row = AddAllowedRow(Kind::kPod, pod.metadata(), result);
    pod_row.set_workload(row.object());
    SetAdmittedPod(pod, pod_row);
  }
}

}  // namespace

results::Admit Admit(AnalysisContext& context) {
  Snapshot& snapshot = context.snapshot();
  InferMissingObjects(snapshot);
  Admission admission(snapshot, context.components().admission,
                      context.components().admission_plugins);
  admission.RecountQuotas();

  results::Admit result;
  for (const LoadedChange& change : context.changes()) {
    if (change.change.type != Change::Type::kApply) {
      MakeChanges(context.plane(), {&change, 1});
      context.plane().RunControllers();
    }
    for (const std::string& warning : change.manifests.warnings) snapshot.notes().Warn(warning);
    for (const Manifest& manifest : change.manifests.objects) {
      if (manifest.kind == Kind::kPod) {
        JudgePod(static_cast<const kube::Pod&>(*manifest.message), admission, result);
      } else {
        JudgeObject(manifest, context, result);
      }
    }
  }
  return result;
}

}  // namespace plimsoll
