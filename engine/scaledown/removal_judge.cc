#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/stay_reasons.h>
#include <plimsoll/engine/scaledown/removal_judge.h>

namespace plimsoll {
namespace {

// The taint's value is the Unix time at which it was set. An older one is taken to be a leftover.
bool IsFreshlyDoomed(const ScaleDownView& view, NodeId node) {
  constexpr std::int64_t kSecondsToDelete = 300;
  const Dictionary& dictionary = view.snapshot.dictionary();
  const auto now = std::chrono::floor<std::chrono::seconds>(view.now).time_since_epoch().count();
  return std::ranges::any_of(dictionary[view.snapshot.node(node).taints], [&](const Taint& taint) {
    return taint.key == symbols::kToBeDeleted &&
           ParseInteger<std::int64_t>(dictionary[taint.value]) > now - kSecondsToDelete;
  });
}

NodeSet NodesThatRemain(const ScaleDownView& view, const AutoscalerOptions& options) {
  NodeSet remaining = view.snapshot.nodes();
  // Only the cluster's minimums count them.
  if (options.cores_total.min == 0 && options.memory_total_gib.min == 0 &&
      options.gpu_totals.empty())
    return remaining;
  for (const NodeId node : view.snapshot.nodes()) {
    if (IsFreshlyDoomed(view, node)) remaining.Erase(node);
  }
  return remaining;
}

}  // namespace

RemovalJudge::RemovalJudge(const ScaleDownView& view, const AutoscalerOptions& options)
    : view_(view),
      options_(options),
      budgets_(view.snapshot),
      minimums_(view.snapshot, NodesThatRemain(view, options), options),
      simulator_(view.snapshot, view.checker, options.rules) {}

void RemovalJudge::AddOwnBlockers(NodeId node, std::vector<Blocker>& blockers) {
  const Snapshot& snapshot = view_.snapshot;
  const Node& judged = snapshot.node(node);
  const auto block_if = [&](bool applies, std::string_view reason) {
    if (applies) blockers.push_back({reason});
  };
  block_if(!judged.group, stays::kNotAutoscaled);
  block_if(minimums_.GroupForbids(node), stays::kGroupAtMinimum);
  block_if(IsFreshlyDoomed(view_, node), stays::kBeingDeleted);
  block_if(snapshot.dictionary()[judged.annotations].Get(kScaleDownDisabled) == symbols::Of("true"),
           stays::kDisabled);
  block_if(!options_.scale_down.unready_enabled &&
               view_.inspector.HealthOf(judged, view_.now) == NodeHealth::kUnready,
           stays::kUnreadyDisabled);
  const Utilization utilization = UtilizationOf(snapshot, node, options_.scale_down, view_.now);
  block_if(utilization.lacks_allocatable && options_.rules.refuses_missing_allocatable,
           stays::kNoAllocatable);
  block_if(!utilization.IsLow(options_.rules), stays::kNotUnderutilized);
}

bool RemovalJudge::AddBlockersOf(PodId pod, std::vector<Blocker>& blockers) {
  const DrainContext context{view_.snapshot, options_, budgets_, view_.now};
  for (const auto& [name, rule] : view_.rules) {
    const std::optional<Drainability> verdict = rule(context, pod);
    if (!verdict) continue;
    if (verdict->outcome != Drainability::Outcome::kBlock) {
      return verdict->outcome == Drainability::Outcome::kMove;
    }
    blockers.push_back({verdict->reason, pod});  // The later rules say what would block next.
  }
  return true;
}

PodList RemovalJudge::AddPodsBlockers(NodeId node, std::vector<Blocker>& blockers) {
  PodList moving = view_.snapshot.PodsOn(node);
  std::erase_if(moving, [&](PodId pod) { return !AddBlockersOf(pod, blockers); });
  return moving;
}

std::vector<Blocker> RemovalJudge::BlockersOf(NodeId node) {
  if (!view_.snapshot.nodes().Contains(node)) return {{stays::kStarting}};
  std::vector<Blocker> blockers;
  AddOwnBlockers(node, blockers);
  for (Homeless& each : simulator_.FindHomeless(node, AddPodsBlockers(node, blockers))) {
    blockers.push_back({stays::kNoPlace, each.pod, each.nearest, std::move(each.misfit)});
  }
  if (!minimums_.TotalsForbidding(node).empty()) blockers.push_back({stays::kClusterAtMinimum});
  return blockers;
}

std::vector<NodeId> RemovalJudge::Candidates() {
  std::vector<NodeId> candidates;
  std::vector<Blocker> blockers;
  for (const NodeId node : view_.snapshot.nodes()) {
    if (!symbols::HasText(view_.snapshot.node(node).name)) continue;  // It is only on its way.
    blockers.clear();
    AddOwnBlockers(node, blockers);
    if (blockers.empty()) candidates.push_back(node);
  }
  std::ranges::stable_partition(candidates, [&](NodeId node) {
    return std::ranges::none_of(view_.snapshot.PodsOn(node),
                                [&](PodId pod) { return AddBlockersOf(pod, blockers); });
  });
  if (view_.order) view_.order(view_.snapshot, candidates);
  return candidates;
}

std::vector<Unneeded> RemovalJudge::FindUnneeded(std::span<const NodeId> candidates,
                                                 std::size_t most) {
  const Snapshot::Trial trial(view_.snapshot);
  std::vector<Unneeded> unneeded;
  for (const NodeId node : candidates) {
    if (unneeded.size() == most) break;
    std::vector<Blocker> blockers;
    const PodList pods = AddPodsBlockers(node, blockers);
    if (!blockers.empty() || !simulator_.Vacate(node, pods)) continue;
    unneeded.push_back({node, pods.empty(), budgets_.WouldOverdraw(pods)});
    budgets_.Spend(pods);
  }
  return unneeded;
}

std::vector<NodeId> RemovalJudge::FindRemovable(std::span<const NodeId> candidates) {
  const Snapshot::Trial trial(view_.snapshot);
  Minimums minimums = minimums_;
  std::vector<NodeId> removable;
  for (const NodeId node : candidates) {
    std::vector<Blocker> blockers;
    const PodList pods = AddPodsBlockers(node, blockers);
    if (!blockers.empty() || !minimums.Allow(node) || !simulator_.Vacate(node, pods)) continue;
    minimums.Spend(node);
    removable.push_back(node);
  }
  return removable;
}

}  // namespace plimsoll
