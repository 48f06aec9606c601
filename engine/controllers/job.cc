#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/apply.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/job_failures.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubernetes/pkg/controller/job/job_controller.go and
// kubernetes/pkg/controller/cronjob/cronjob_controllerv2.go.

namespace plimsoll {
namespace {

bool HasEnded(const kube::Workload& job) {
  return std::ranges::any_of(job.status().conditions(), [](const kube::Condition& condition) {
    const std::string& type = condition.type();
    return condition.status() == "True" &&
           (type == "Complete" || type == "Failed" || type == "SuccessCriteriaMet" ||
            type == "FailureTarget");
  });
}

// A real Job's name ends in its scheduled minute. Here each name creates a cohort, so the lowest
// free number is reused instead, which bounds the memory of a long simulation.
std::string NextJobName(PodControl& control, const Object& cron_job) {
  Snapshot& snapshot = control.snapshot();
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}{}{}", cron_job.metadata->name(), kGeneratedInfix, number);
    const ObjectKey key{Kind::kJob, cron_job.key.namespace_name,
                        snapshot.dictionary().Intern(name)};
    if (snapshot.objects().Find(key) == nullptr && control.ownership().ActivePodsOf(key).empty())
      return name;
  }
}

// Invalidates `job`.
void CreateJobPods(PodControl& control, const Object& job, int count) {
  const auto& message = job.As<kube::Workload>();
  if (WaitsForTerminatingPods(message))
    count -= static_cast<int>(control.ownership().TerminatingPodsOf(job.key).size());
  if (count <= 0) return;
  const auto& failures = message.status().index_failure_counts();
  if (failures.empty()) {
    control.Create(job, count);
    return;
  }
  const PodList created = control.Create(job, count, [&](int index, kube::Pod& pod) {
    if (index >= failures.size()) return;
    SetValue(*pod.mutable_metadata()->mutable_annotations(), kIndexFailuresAnnotation,
             std::to_string(failures[index]));
  });
  const int used = std::min(static_cast<int>(created.size()), failures.size());
  Edit<kube::Workload>(control.snapshot(), job, [&](kube::Workload& edited) {
    auto& left = *edited.mutable_status()->mutable_index_failure_counts();
    left.erase(left.begin(), left.begin() + used);
  });
}

}  // namespace

int PodsWantedByJob(const Object& job) {
  const auto& message = job.As<kube::Workload>();
  const kube::Workload::Spec& spec = message.spec();
  if (spec.suspend() || HasEnded(message)) return 0;
  const std::int64_t succeeded = message.status().succeeded();
  if (!spec.has_completions()) return succeeded > 0 ? 0 : std::max(spec.parallelism(), 0);
  return static_cast<int>(std::max<std::int64_t>(
      0, std::min<std::int64_t>(spec.parallelism(),
                                spec.completions() - succeeded - FailedIndexCount(message))));
}

void SyncJob(PodControl& control, const Object& job) {
  const auto& message = job.As<kube::Workload>();
  if (const std::string& manager = message.spec().managed_by();
      !manager.empty() && manager != "kubernetes.io/job-controller") {
    control.snapshot().notes().Warn(fmt::format(
        "A Job that is managedBy {} is taken to run its pods in this cluster, as any other does.",
        Quoted(manager)));
  }
  PodList pods = control.ownership().ActivePodsOf(job.key);
  const int missing = PodsWantedByJob(job) - static_cast<int>(pods.size());
  if (missing > 0) {
    CreateJobPods(control, job, missing);
    return;
  }
  control.Satisfy(job);
  // In a work-queue Job, the other pods keep running after the first has succeeded.
  const bool is_winding_down =
      !message.spec().has_completions() && message.status().succeeded() > 0 && !HasEnded(message);
  if (missing == 0 || (is_winding_down && !message.spec().suspend())) return;
  SortForScaleIn(control, pods, {});
  for (const PodId pod : std::span(pods).first(-missing)) control.Delete(pod);
}

bool TriggerCronJob(PodControl& control, const Object& cron_job) {
  Snapshot& snapshot = control.snapshot();
  const kube::Workload::Spec& spec = cron_job.As<kube::Workload>().spec();
  if (spec.suspend()) return false;
  for (const Object* earlier : control.ownership().ChildrenOf(cron_job.key)) {
    if (HasEnded(earlier->As<kube::Workload>())) continue;
    if (spec.concurrency_policy() == "Forbid") return false;
    if (spec.concurrency_policy() != "Replace") continue;
    for (const PodId pod : control.ownership().ActivePodsOf(earlier->key)) control.Delete(pod);
    snapshot.EraseObject(earlier->key);
  }

  kube::Workload job = spec.job_template();
  kube::ObjectMeta& metadata = *job.mutable_metadata();
  metadata.set_name(NextJobName(control, cron_job));
  metadata.set_namespace_(cron_job.metadata->namespace_());
  *metadata.mutable_creation_timestamp() = TimestampOf(control.now());
  SetController(metadata, cron_job);
  LabelJobPods(job);
  control.ownership().Register(Put(snapshot, Kind::kJob, std::move(job)));
  control.Touch(cron_job.key);
  return true;
}

void CompleteJobPod(PodControl& control, PodId pod) {
  Snapshot& snapshot = control.snapshot();
  const Object* job = ControllerOf(snapshot.cluster(), snapshot.cohort(pod));
  control.Remove(pod);
  if (job == nullptr || job->key.kind != Kind::kJob) return;
  job = &Edit<kube::Workload>(snapshot, *job, [](kube::Workload& edited) {
    edited.mutable_status()->set_succeeded(edited.status().succeeded() + 1);
  });
  const bool is_done =
      PodsWantedByJob(*job) == 0 && control.ownership().ActivePodsOf(job->key).empty();
  if (is_done && OwnerOf(snapshot.cluster(), *job) != nullptr) snapshot.EraseObject(job->key);
}

}  // namespace plimsoll
