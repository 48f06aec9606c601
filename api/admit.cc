#include <plimsoll/api/internal/settings.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/controllers/inference.h>

namespace plimsoll {
namespace {

using AdmitRow = results::Admit::Object;

AdmitRow& AddAllowedRow(Kind kind, const kube::ObjectMeta& metadata, results::Admit& result) {
  AdmitRow& row = *result.add_objects();
  row.set_object(ObjectName(InfoOf(kind).name, metadata.namespace_(), metadata.name()));
  row.set_allowed(true);
  return row;
}

void SetRefusal(const Refusal& refusal, AdmitRow& row) {
  row.set_allowed(false);
  row.set_plugin(refusal.plugin);
  row.set_reason(refusal.reason);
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
  if (const std::optional<Refusal> refusal = admission.Admit(pod)) {
    SetRefusal(*refusal, row);
  } else {
    SetAdmittedPod(pod, row);
  }
}

// Returns the pods that the controllers make. Each is taken to become ready, so that a rollout or a
// StatefulSet goes on to its last pod, or to the first that is refused.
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

void JudgeObject(const Manifest& manifest, Study& study, const AdmissionRegistry& plugins,
                 results::Admit& result) {
  Snapshot& snapshot = study.snapshot();
  const Snapshot::Trial trial(snapshot);
  Ledger ledger;
  Controllers controllers(snapshot, study.options().admission, ledger, study.now() - kDumpAge,
                          plugins);
  controllers.control().TakeTouched();  // The other workloads stay as they are.
  ApplyManifests(controllers, {.objects = {manifest}});
  controllers.CheckPodLimit();
  const PodList pods = RunToTheEnd(controllers);

  AdmitRow& row = AddAllowedRow(manifest.kind, MetadataOf(*manifest.message), result);
  if (!ledger.rejections.empty()) {
    const Ledger::Rejection& rejection = ledger.rejections.begin()->second;
    SetRefusal(rejection.refusal, row);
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

Answer<results::Admit> Admit(Cluster cluster, const Request& request) {
  if (std::ranges::count(request.changes, Change::Type::kApply, &Change::type) == 0) {
    throw InputError("there is nothing to admit; name manifests with --apply PATH");
  }
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  Snapshot& snapshot = study.snapshot();
  InferMissingObjects(snapshot);
  Admission admission(snapshot, study.options().admission, request.plugins.admission);
  admission.RecountQuotas();

  results::Admit result;
  for (const LoadedChange& change : changes) {
    if (change.change.type != Change::Type::kApply) {
      MakeChange(change, study.planner());
      study.planner().RunControllers();
    }
    for (const std::string& warning : change.manifests.warnings) snapshot.notes().Warn(warning);
    for (const Manifest& manifest : change.manifests.objects) {
      if (manifest.kind == Kind::kPod) {
        JudgePod(static_cast<const kube::Pod&>(*manifest.message), admission, result);
      } else {
        JudgeObject(manifest, study, request.plugins.admission, result);
      }
    }
  }
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
