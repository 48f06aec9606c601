#include <algorithm>

#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/devices/reservations.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>
#include <plimsoll/engine/cluster_autoscaler/working_copy.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

namespace plimsoll {

bool WorkingCopy::NamesScheduler(const std::vector<std::string>& names, const Shape& shape) const {
  return std::ranges::count(names, snapshot_.dictionary()[shape.scheduler_name]) > 0;
}

// Returns a sorted copy, because changing a pod reorders the census's own list.
PodList WorkingCopy::MembersOf(CohortId cohort) const {
  const std::span<const PodId> members = snapshot_.census().MembersOf(cohort);
  PodList sorted(members.begin(), members.end());
  std::ranges::sort(sorted);
  return sorted;
}

CohortId WorkingCopy::AsItsSchedulerReads(CohortId id) {
  Dictionary& dictionary = snapshot_.dictionary();
  const AutoscalerRules& rules = options_.rules;
  const Cohort& cohort = dictionary[id];
  CohortId read = rules.counts_resizes ? id : WithoutResize(dictionary, id);
  if (cohort.has_pod_level_requests && !rules.counts_pod_level_resources) {
    read = WithSpec(dictionary, read, [](kube::PodSpec& spec) { spec.clear_resources(); });
  }
  if (cohort.has_sidecar_ports && !rules.counts_sidecar_ports) {
    read = WithSpec(dictionary, read, [](kube::PodSpec& spec) {
      for (kube::Container& container : *spec.mutable_init_containers()) container.clear_ports();
    });
  }
  return dictionary[read].shape_id == cohort.shape_id ? id : read;
}

void WorkingCopy::ClassifyNewCohorts() {
  const std::vector<std::string>& allowed = options_.allowed_scheduler_names;
  for (; cohorts_seen_ < snapshot_.dictionary().cohort_count(); ++cohorts_seen_) {
    const CohortId cohort(cohorts_seen_);
    const Shape& shape = snapshot_.dictionary().ShapeOf(cohort);
    if (!options_.simulates_devices && !options_.node_groups.are_fixed &&
        !snapshot_.cluster().groups.empty() &&
        !snapshot_.dictionary()[cohort].device_claims.empty()) {
      snapshot_.notes().Warn(
          "This autoscaler ignores ResourceClaims, so it adds no node for a pod that lacks only "
          "devices, and may remove one whose devices are needed. "
          "That changes with --enable-dynamic-resource-allocation, which is always on from 1.35.");
    }
    if (IsExpendable(shape, options_.expendable_pods_priority_cutoff))
      expendable_.push_back(cohort);
    if (!allowed.empty() && !NamesScheduler(allowed, shape)) {
      excluded_.push_back(cohort);
    } else if (const CohortId read = AsItsSchedulerReads(cohort); read != cohort) {
      replacements_.emplace_back(cohort, read);
    }
  }
}

void WorkingCopy::AdaptPods() {
  // The autoscaler allocates and releases devices only for pods that have resourceClaims.
  SuspendAllocation(snapshot_,
                    options_.simulates_devices ? Suspension::kExtendedResources : Suspension::kAll);
  ClassifyNewCohorts();
  for (const CohortId cohort : excluded_) {
    for (const PodId pod : MembersOf(cohort)) snapshot_.RemovePod(pod);
  }
  for (const auto& [cohort, read] : replacements_) {
    for (const PodId id : MembersOf(cohort)) SetCohort(snapshot_, id, read);
  }
}

void WorkingCopy::RemoveExpendablePods() {
  ClassifyNewCohorts();
  for (const CohortId cohort : expendable_) {
    for (const PodId pod : MembersOf(cohort)) {
      if (snapshot_.pod(pod).node) snapshot_.RemovePod(pod);
    }
  }
}

void WorkingCopy::AdaptNodes(const ClusterState& state, const Templates& templates) {
  RemoveExpendablePods();
  for (const NodeGroupId id : snapshot_.groups()) {
    const GroupState& group = state.groups[id];
    for (const NodeId node : group.starting) snapshot_.RemoveNode(node);
    const std::optional<NodeTemplate>& node_template = templates[id];
    for (int i = 0; node_template && i < group.upcoming; ++i) node_template->AddCopyTo(snapshot_);
  }
}

PodList WorkingCopy::UnschedulablePods() {
  PodList pods;
  for (const PodId pod : snapshot_.pending_pods()) {
    if (snapshot_.pod(pod).IsTerminating()) continue;
    const PodStatus status = snapshot_.status(pod);
    if (status.nominated_node && options_.rules.binds_nominated_pods_first) {
      const NodeId node = snapshot_.FindNode(status.nominated_node);
      if (node && !IsExpendable(snapshot_.shape(pod), options_.expendable_pods_priority_cutoff)) {
        snapshot_.Bind(pod, node);
      }
    } else if (status.verdict == PodStatus::Verdict::kUnschedulable ||
               (status.verdict == PodStatus::Verdict::kNone &&
                NamesScheduler(options_.bypassed_scheduler_names, snapshot_.shape(pod)))) {
      pods.push_back(pod);
    }
  }
  return pods;
}

}  // namespace plimsoll
