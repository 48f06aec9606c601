#include <algorithm>
#include <string>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/kubernetes_rules.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/autoscaling/own_pod.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

bool IsOnWorkingNode(const Snapshot& snapshot, const Pod& pod) {
  if (!pod.IsActive() || !pod.node) return false;
  const auto is_unreachable = [](const NodeCondition& condition) {
    return condition.type == symbols::Of("Ready") && condition.status == symbols::Of("Unknown");
  };
  return std::ranges::none_of(snapshot.dictionary()[snapshot.node(pod.node).conditions],
                              is_unreachable);
}

// Why a container is not running, in the kubelet's word for it: "CrashLoopBackOff". Empty if it is
// running, or is only being started.
std::string WhyStopped(const kube::ContainerStatus& container) {
  if (container.state().has_terminated()) {
    const kube::ContainerStatus::Detail& end = container.state().terminated();
    return end.reason().empty() ? fmt::format("exit code {}", end.exit_code()) : end.reason();
  }
  const std::string& reason = container.state().waiting().reason();
  return reason == "ContainerCreating" || reason == "PodInitializing" ? "" : reason;
}

// Why the autoscaler's container in the pod does not run; empty if it does, or is about to.
std::string FailureOf(const Snapshot& snapshot, PodId pod, const OwnPod::Program& program) {
  if (!snapshot.pod(pod).status || snapshot.status(pod).ready) return "";
  const Dictionary& dictionary = snapshot.dictionary();
  const kube::PodStatus status = Unpack(dictionary, snapshot.pod(pod).status);
  const auto describe = [](const kube::ContainerStatus& container) {
    std::string why = WhyStopped(container);
    if (why.empty() || container.restart_count() == 0) return why;
    return fmt::format("{}, {}", why, Counted(container.restart_count(), "restart"));
  };
  for (const kube::ContainerStatus& container : status.init_container_statuses()) {
    const bool holds_up = snapshot.status(pod).phase == PodStatus::Phase::kPending &&
                          container.state().has_waiting() && !WhyStopped(container).empty();
    if (holds_up) return "Init:" + describe(container);
  }
  // A sidecar that crashes makes the pod unready, and leaves the autoscaler at work.
  const kube::PodSpec spec = Unpack(dictionary, snapshot.cohort(pod).key.spec);
  for (const kube::Container& container : spec.containers()) {
    if (!program.is_container(container.name(), container.image())) continue;
    const auto& statuses = status.container_statuses();
    const auto found = std::ranges::find(statuses, container.name(), &kube::ContainerStatus::name);
    if (found != statuses.end()) return describe(*found);
  }
  return "";
}

std::string TroubleText(const Snapshot& snapshot, PodId pod, const OwnPod::Program& program) {
  const std::string name = snapshot.cluster().NameOf(pod);
  if (snapshot.pod(pod).state == Pod::State::kPending) {
    return fmt::format(" {} is Pending: plimsoll explain pods {} says why.", name, ShellWord(name));
  }
  const std::string failure = FailureOf(snapshot, pod, program);
  return failure.empty() ? "" : fmt::format(" {} is not ready ({}).", name, failure);
}

}  // namespace

OwnPod::OwnPod(Snapshot& snapshot, Program program) : snapshot_(snapshot), program_(program) {
  FindNewCohorts();
  for (const CohortId cohort : cohorts_) {
    for (const PodId pod : snapshot.census().MembersOf(cohort)) {
      if (!snapshot.pod(pod).IsActive()) continue;
      if (name_.empty()) name_ = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
      if (name_.empty()) name_ = snapshot.cluster().NameOf(pod);
      troubles_ += TroubleText(snapshot, pod, program);
    }
  }
}

void OwnPod::FindNewCohorts() {
  const Dictionary& dictionary = snapshot_.dictionary();
  for (; cohorts_seen_ < dictionary.cohort_count(); ++cohorts_seen_) {
    const CohortId cohort(cohorts_seen_);
    if (dictionary[cohort].*program_.runs_in) cohorts_.push_back(cohort);
  }
}

bool OwnPod::IsDown() {
  if (name_.empty()) return false;
  FindNewCohorts();
  for (const CohortId cohort : cohorts_) {
    for (const PodId pod : snapshot_.census().MembersOf(cohort)) {
      if (IsOnWorkingNode(snapshot_, snapshot_.pod(pod)) &&
          FailureOf(snapshot_, pod, program_).empty())
        return false;
    }
  }
  snapshot_.notes().Warn(
      fmt::format("{} adds and removes no node while its own pod ({}) is not running.{}",
                  program_.name, name_, troubles_));
  return true;
}

std::vector<kube::Container> ContainersOf(const Cluster& cluster, const OwnPod::Program& program) {
  std::vector<kube::Container> found;
  const auto add = [&](const kube::PodSpec& spec) {
    for (const kube::Container& container : spec.containers()) {
      if (program.is_container(container.name(), container.image()))
        return found.push_back(container);
    }
  };
  for (const Object* deployment : cluster.objects.OfKind(Kind::kDeployment))
    add(PodTemplateOf(*deployment).spec());
  if (!found.empty()) return found;
  const Dictionary& dictionary = cluster.dictionary;
  for (const CohortId cohort : dictionary.cohorts()) {
    if (dictionary[cohort].*program.runs_in) add(Unpack(dictionary, dictionary[cohort].key.spec));
  }
  return found;
}

std::optional<int> MinorVersionOfImage(std::string_view image) {
  image = image.substr(0, image.find('@'));
  return ParseMinorVersion(image.substr(image.find_last_of(":/") + 1));
}

}  // namespace plimsoll
