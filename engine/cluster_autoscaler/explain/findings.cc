#include <algorithm>
#include <utility>

#include <plimsoll/engine/apiserver/eviction.h>
#include <plimsoll/engine/autoscaling/unremovable_codes.h>
#include <plimsoll/engine/cluster_autoscaler/explain/findings.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

namespace plimsoll {
namespace {

// The autoscaler's own reasons, and after them the evictions that it does not know would fail.
std::vector<UnremovableReason> AllReasons(Snapshot& snapshot, ScaleDownPlanner& planner,
                                          const AutoscalerOptions& options, NodeId node) {
  std::vector<UnremovableReason> reasons = planner.ReasonsToKeep(node);
  for (const PodId pod : RefusedEvictions(snapshot, node, options)) {
    const auto is_its_budget = [&](const UnremovableReason& each) {
      return each.pod == pod && each.code == unremovable::kBudget;
    };
    if (!IsUnderOneBudget(snapshot, pod) || std::ranges::none_of(reasons, is_its_budget))
      reasons.push_back({unremovable::kEvictionRefused, pod});
  }
  return reasons;
}

std::vector<UnremovableReason> ReasonsLeftByRemedies(const RemedyContext& context,
                                                     const NodeFindings& node_findings) {
  Snapshot& snapshot = context.view.snapshot;
  const Snapshot::Trial trial(snapshot);
  AutoscalerOptions options = context.options;
  for (const NodeFindings::Finding& finding : node_findings.findings) {
    if (!finding.remedies.empty()) finding.remedies.front().apply(snapshot, options);
  }
  ScaleDownPlanner planner(context.view, options);
  return AllReasons(snapshot, planner, options, node_findings.node);
}

bool IsOfBudget(const UnremovableReason& reason) {
  return reason.code == unremovable::kBudget || reason.code == unremovable::kEvictionRefused;
}

// Drops the first remedy of each finding whose reason is still in `left`. Returns whether it
// dropped any.
bool DropFailedRemedies(NodeFindings& node_findings, const std::vector<UnremovableReason>& left) {
  bool dropped = false;
  for (auto& [reason, remedies] : node_findings.findings) {
    const auto is_the_same = [&reason = reason](const UnremovableReason& other) {
      // A remedy that adds or changes a disruption budget has failed if a budget still blocks the
      // pod afterwards.
      const bool is_swapped =
          IsOfBudget(other) && (reason.code == unremovable::kSystemPod || IsOfBudget(reason));
      return other.pod == reason.pod && (other.code == reason.code || is_swapped);
    };
    if (remedies.empty() || std::ranges::none_of(left, is_the_same)) continue;
    remedies.erase(remedies.begin());
    dropped = true;
  }
  return dropped;
}

}  // namespace

PodList RefusedEvictions(Snapshot& snapshot, NodeId node, const AutoscalerOptions& options) {
  PodList refused;
  for (const PodId pod : snapshot.PodsOn(node)) {
    const bool is_evicted =
        !snapshot.cohort(pod).IsItsNodesOwn() && !snapshot.pod(pod).IsTerminating() &&
        !IsExpendable(snapshot.shape(pod), options.expendable_pods_priority_cutoff);
    if (is_evicted && !WhyEvictionIsRefused(snapshot, pod).empty()) refused.push_back(pod);
  }
  return refused;
}

NodeFindings FindReasonsAndRemedies(const RemedyContext& context, NodeId node) {
  NodeFindings node_findings{node};
  for (UnremovableReason& reason :
       AllReasons(context.view.snapshot, context.planner, context.options, node)) {
    std::vector<Remedy> remedies =
        reason.pod ? PodRemedies(context, reason) : NodeRemedies(context, node, reason);
    AdaptRemedies(context.options.configured_by, remedies);
    node_findings.findings.push_back({std::move(reason), std::move(remedies)});
  }
  const auto has_remedy = [](const NodeFindings::Finding& each) { return !each.remedies.empty(); };
  while (std::ranges::any_of(node_findings.findings, has_remedy)) {
    const std::vector<UnremovableReason> left = ReasonsLeftByRemedies(context, node_findings);
    node_findings.goes_with_remedies = left.empty();
    if (!DropFailedRemedies(node_findings, left)) break;
  }
  return node_findings;
}

}  // namespace plimsoll
