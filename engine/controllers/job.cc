#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/proto/workload.pb.h>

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

// The real name ends in the minute of the run. Each name makes a cohort, so a simulation of a year
// takes the first number that is free again instead.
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

}  // namespace

int PodsWantedByJob(const Object& job) {
  const auto& message = job.As<kube::Workload>();
  const kube::Workload::Spec& spec = message.spec();
  if (spec.suspend() || HasEnded(message)) return 0;
  const std::int64_t succeeded = message.status().succeeded();
  if (!spec.has_completions()) return succeeded > 0 ? 0 : std::max(spec.parallelism(), 0);
  return static_cast<int>(std::max<std::int64_t>(
      0, std::min<std::int64_t>(spec.parallelism(), spec.completions() - succeeded)));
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
    control.Create(job, missing);
    return;
  }
  control.Satisfy(job);
  // A queue's workers run on after the first has succeeded.
  const bool is_winding_down =
      !message.spec().has_completions() && message.status().succeeded() > 0;
  if (missing == 0 || (is_winding_down && !message.spec().suspend())) return;
  SortForScaleIn(control.snapshot(), pods, {}, control.now());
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
  if (is_done && OwnerOf(snapshot.cluster(), *job) != nullptr)
    snapshot.EraseObject(ObjectKey(job->key));
}

void LabelJobPods(kube::Workload& job) {
  auto& labels = *job.mutable_spec()->mutable_template_()->mutable_metadata()->mutable_labels();
  for (const char* key : {"job-name", "batch.kubernetes.io/job-name"})
    SetValue(labels, key, job.metadata().name());
}

}  // namespace plimsoll
