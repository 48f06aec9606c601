#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/job_failures.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubernetes/pkg/controller/job/job_controller.go and
// kubernetes/pkg/controller/job/pod_failure_policy.go.

namespace plimsoll {
namespace {

// The action of the first rule of the podFailurePolicy that matches the pod.
std::string FailureActionOf(Snapshot& snapshot, const Object& job, bool is_disruption) {
  const auto matches = [&](const kube::Condition& pattern) {
    return is_disruption && pattern.type() == "DisruptionTarget" &&
           (pattern.status().empty() || pattern.status() == "True");
  };
  for (const auto& rule : job.As<kube::Workload>().spec().pod_failure_policy().rules()) {
    if (std::ranges::any_of(rule.on_pod_conditions(), matches)) return rule.action();
    if (!rule.has_on_exit_codes()) continue;
    snapshot.notes().Warn(
        fmt::format("The exit code of an evicted pod is unknown, so the onExitCodes rules of {} "
                    "are taken not to match.",
                    snapshot.cluster().NameOf(job.key)));
  }
  return "Count";
}

int EarlierFailuresOfIndex(const Snapshot& snapshot, PodId pod) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Symbol count =
      dictionary[snapshot.cohort(pod).annotations].Get(dictionary.Find(kIndexFailuresAnnotation));
  return std::clamp(ParseInteger<int>(dictionary[count]).value_or(0), 0, 1'000'000'000);
}

bool HasFailed(const kube::Workload& job) {
  return std::ranges::any_of(job.status().conditions(), [](const kube::Condition& each) {
    return each.type() == "Failed" && each.status() == "True";
  });
}

// The reason of the Job's Failed condition; empty if the Job goes on.
std::string WhyJobFails(const kube::Workload& job, std::string_view action) {
  const kube::Workload::Spec& spec = job.spec();
  if (action == "FailJob") return "PodFailurePolicy";
  // With a limit for each index, the Job's own limit has no default.
  const bool has_limit = spec.has_backoff_limit() || !spec.has_backoff_limit_per_index();
  if (has_limit && job.status().failed() > spec.backoff_limit()) return "BackoffLimitExceeded";
  if (spec.has_max_failed_indexes() && FailedIndexCount(job) > spec.max_failed_indexes())
    return "MaxFailedIndexesExceeded";
  return "";
}

}  // namespace

std::int64_t FailedIndexCount(const kube::Workload& job) {
  std::int64_t count = job.status().more_failed_indexes();
  if (job.status().failed_indexes().empty()) return count;
  for (const std::string_view range : Split(job.status().failed_indexes(), ",")) {
    const std::size_t dash = range.find('-');
    const auto first = ParseInteger<int>(range.substr(0, dash));
    const auto last =
        ParseInteger<int>(range.substr(dash == std::string_view::npos ? 0 : dash + 1));
    if (first && last && *last >= *first) count += std::int64_t{*last} - *first + 1;
  }
  return count;
}

bool WaitsForTerminatingPods(const kube::Workload& job) {
  return job.spec().pod_replacement_policy() == "Failed" || job.spec().has_pod_failure_policy();
}

bool CountJobFailure(PodControl& control, PodId pod, bool is_disruption) {
  Snapshot& snapshot = control.snapshot();
  if (snapshot.cohort(pod).controller.kind != Kind::kJob || !snapshot.pod(pod).IsActive())
    return false;
  const Object* job = ControllerOf(snapshot.cluster(), snapshot.cohort(pod));
  if (job == nullptr) return false;
  if (HasFailed(job->As<kube::Workload>())) return true;
  // A pod on an unreachable node never reaches the phase that such a Job waits for.
  const NodeId node = snapshot.pod(pod).node;
  if (WaitsForTerminatingPods(job->As<kube::Workload>()) && node &&
      IsUnreachable(snapshot.dictionary(), snapshot.node(node)))
    return false;

  const std::string action = FailureActionOf(snapshot, *job, is_disruption);
  const int counted = action == "Ignore" ? 0 : 1;
  const int index_failures = EarlierFailuresOfIndex(snapshot, pod) + counted;
  const std::string name = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
  bool is_given_up = false;
  Edit<kube::Workload>(snapshot, *job, [&](kube::Workload& edited) {
    kube::Workload::Status& status = *edited.mutable_status();
    status.set_failed(std::min(status.failed(), 1'000'000'000) + counted);
    if (edited.spec().has_backoff_limit_per_index()) {
      is_given_up =
          action == "FailIndex" || index_failures > edited.spec().backoff_limit_per_index();
      if (is_given_up) {
        status.set_more_failed_indexes(std::min(status.more_failed_indexes(), 1'000'000'000) + 1);
      } else {
        status.add_index_failure_counts(index_failures);
      }
    }
    const std::string reason = WhyJobFails(edited, action);
    if (reason.empty()) return;
    is_given_up = true;
    kube::Condition& condition = *status.add_conditions();
    condition.set_type("Failed");
    condition.set_status("True");
    condition.set_reason(reason);
    snapshot.notes().Warn(
        fmt::format("{} fails with {} when it loses a pod, and all its pods end.", name, reason));
  });
  return is_given_up;
}

}  // namespace plimsoll
