#include <vector>

#include <fmt/format.h>

#include <plimsoll/api/internal/nodes/blocker_text.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/cluster/stay_reasons.h>

namespace plimsoll {
namespace {

std::string SpreadText(const Snapshot& snapshot, PodId pod) {
  std::vector<std::string> constraints;
  for (const SpreadConstraint& each : snapshot.shape(pod).spread) {
    if (!each.required) continue;
    constraints.push_back(fmt::format("{} (maxSkew {}, DoNotSchedule)",
                                      snapshot.dictionary()[each.topology_key], each.max_skew));
  }
  return fmt::format(
      "has a topology spread constraint{} that no other node meets while this one counts as empty",
      constraints.empty() ? "" : " on " + ListOf(constraints));
}

std::string NoPlaceText(const Snapshot& snapshot, const Blocker& blocker) {
  const Misfit& misfit = blocker.misfit;
  if (misfit.empty()) return "has no other node to go to";
  if (misfit.plugin == "PodTopologySpread") return SpreadText(snapshot, blocker.pod);
  if (misfit.shortfalls.empty()) {
    return fmt::format("fits no other node: {}", fmt::join(misfit.reasons, ", "));
  }
  const Shortfall& shortfall = misfit.shortfalls.back();
  if (shortfall.resource == kPodSlots) return "finds no other node with a pod slot free";
  return fmt::format("needs {}, and no other node that suits it has room",
                     AmountWithName(snapshot.dictionary(), {shortfall.resource, shortfall.needed}));
}

std::string PodBlockerText(const RemedyContext& context, const Blocker& blocker) {
  const Snapshot& snapshot = context.view.snapshot;
  const Dictionary& dictionary = snapshot.dictionary();
  const Cohort& cohort = snapshot.cohort(blocker.pod);
  const std::string_view kind = dictionary[cohort.controller.kind_name];
  const std::string_view reason = blocker.reason;
  if (reason == stays::kNoPlace) return NoPlaceText(snapshot, blocker);
  if (reason == stays::kControllerNotFound) {
    return fmt::format("belongs to {} {}, which is not there", kind,
                       dictionary[cohort.controller.name]);
  }
  if (reason == stays::kMinReplicas) {
    return fmt::format("has fewer replicas than --min-replica-count={}",
                       context.options.scale_down.min_replica_count);
  }
  if (reason == stays::kNotReplicated) {
    return cohort.controller
               ? fmt::format("belongs to a {}, which the autoscaler does not know", kind)
               : "has no controller, so nothing would bring it back";
  }
  if (reason == stays::kSystemPod) return "is in kube-system and has no disruption budget";
  if (reason == stays::kNotSafeToEvict) return "is annotated safe-to-evict=false";
  if (reason == stays::kOnCompletion) return "is annotated to run until it completes";

  std::vector<std::string> names;
  if (reason == stays::kLocalStorage) {
    for (const Symbol volume : cohort.local_volumes) names.emplace_back(dictionary[volume]);
    return "has local storage: " + ListOf(names);
  }
  if (reason == stays::kBudget) {
    BudgetTracker& budgets = context.judge.budgets();
    for (const ObjectKey& key : budgets.Covering(blocker.pod)) {
      if (budgets.Left(key) < 1) names.emplace_back(dictionary[key.name]);
    }
    return fmt::format("is under the budget {}, which allows no disruption", ListOf(names));
  }
  return fmt::format("is held by a drain rule: {}", reason);
}

std::string UtilizationText(const RemedyContext& context, NodeId node) {
  const Snapshot& snapshot = context.view.snapshot;
  const Utilization use =
      UtilizationOf(snapshot, node, context.options.scale_down, context.view.now);
  return fmt::format("has {:.0f}% of its {} requested, and the threshold is {:g}%", use.share * 100,
                     use.resource == kCpu ? "CPU" : snapshot.dictionary()[use.resource],
                     use.threshold * 100);
}

}  // namespace

std::string BlockerText(const RemedyContext& context, NodeId node, const Blocker& blocker) {
  if (blocker.pod) return PodBlockerText(context, blocker);
  const Snapshot& snapshot = context.view.snapshot;
  const std::string_view reason = blocker.reason;
  if (reason == stays::kNotUnderutilized) return UtilizationText(context, node);
  if (reason == stays::kStarting) return "is still starting";
  if (reason == stays::kNotAutoscaled) return "is in no node group";
  if (reason == stays::kBeingDeleted) return "is already being deleted";
  if (reason == stays::kDisabled) return "is annotated scale-down-disabled=true";
  if (reason == stays::kUnreadyDisabled)
    return "is unready, and --scale-down-unready-enabled is false";
  if (reason == stays::kNoAllocatable) return "reports no allocatable CPU or memory";
  if (reason == stays::kGroupAtMinimum) {
    const NodeGroup& group = snapshot.group(snapshot.node(node).group);
    return fmt::format("is in {}, which is at its minimum of {}", group.name, group.min_size);
  }
  std::vector<std::string> flags;
  for (const ResourceTotal& total : context.judge.minimums().TotalsForbidding(node)) {
    flags.emplace_back(total.flag);
  }
  return "is needed for the minimum of " + ListOf(flags);
}

}  // namespace plimsoll
