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

// It ends in the minute of the run. A plan has no clock, so an earlier plan may have taken the
// next.
std::string NextJobName(PodControl& control, const Object& cron_job) {
  Snapshot& snapshot = control.snapshot();
  auto minute = std::chrono::floor<std::chrono::minutes>(control.now()).time_since_epoch().count();
  while (true) {
    std::string name = fmt::format("{}-{}", cron_job.metadata->name(), ++minute);
    if (!snapshot.dictionary().Find(name)) return name;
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

void LabelJobPods(kube::Workload& job) {
  auto& labels = *job.mutable_spec()->mutable_template_()->mutable_metadata()->mutable_labels();
  for (const char* key : {"job-name", "batch.kubernetes.io/job-name"})
    SetValue(labels, key, job.metadata().name());
}

}  // namespace plimsoll
