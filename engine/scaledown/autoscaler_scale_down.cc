// The Autoscaler's part in scale-down.

#include <algorithm>
#include <cstddef>

#include <plimsoll/base/limits.h>
#include <plimsoll/engine/scaleup/autoscaler.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>
#include <plimsoll/processors/podlist/filter_out_schedulable.h>

namespace plimsoll {
namespace {

// It stops looking once it has as many as it can remove while the next ones wait out their time.
std::size_t MostUnneeded(const AutoscalerOptions& options) {
  const Duration wait = std::max(options.scale_down.unneeded_time, Duration(1));
  const auto loops = wait / std::clamp(options.scan_interval, Duration(1), wait);
  const auto at_a_time = static_cast<std::size_t>(std::max(0, options.scale_down.max_parallelism));
  return at_a_time * (std::min<std::size_t>(loops, limits::kNodes) + 1);
}

}  // namespace

void Autoscaler::ViewForScaleDown(Time now, const std::function<void(const ScaleDownView&)>& work) {
  const ClusterState state = Survey(snapshot_, inspector_, options_, now);
  const Snapshot::UnscoredTrial trial(snapshot_);
  working_copy_.AdaptPods();
  working_copy_.AdaptNodes(state, template_provider_.Make(state, now));
  work(SeatPendingPods(now));
}

ScaleDownView Autoscaler::SeatPendingPods(Time now) {
  // A pending pod that fits a node counts as being there.
  if (PodList pods = working_copy_.UnschedulablePods(); !pods.empty()) {
    FilterOutExpendable(options_.expendable_pods_priority_cutoff).Process(snapshot_, pods);
    FilterOutSchedulable(checker_, nullptr, options_.rules).Process(snapshot_, pods);
  }
  return {snapshot_, checker_, inspector_, drain_rules_, scale_down_order_, now};
}

std::vector<Unneeded> Autoscaler::FindUnneeded(
    Time now, const std::function<std::size_t(std::vector<NodeId>&)>& shortlist) {
  std::vector<Unneeded> unneeded;
  if (!options_.scale_down.enabled || !IsClusterHealthy(now)) return unneeded;
  ViewForScaleDown(now, [&](const ScaleDownView& view) {
    RemovalJudge judge(view, options_);
    std::vector<NodeId> candidates = judge.Candidates();
    std::erase_if(candidates, [&](NodeId node) { return !cloud_.CanDelete(node); });
    const std::size_t most = shortlist ? shortlist(candidates) : limits::kNodes;
    unneeded = judge.FindUnneeded(candidates, std::min(most, MostUnneeded(options_)));
  });
  if (options_.scale_down.max_drain_parallelism < 1) {
    std::erase_if(unneeded, [](const Unneeded& each) { return !each.is_empty; });
  }
  std::ranges::stable_sort(
      unneeded, {}, [](const Unneeded& each) { return std::pair(!each.is_empty, each.is_risky); });
  return unneeded;
}

bool Autoscaler::MayRemove(NodeId node, Time now) {
  const Snapshot::Trial trial(snapshot_);
  working_copy_.AdaptPods();
  working_copy_.RemoveExpendablePods();
  return RemovalJudge(SeatPendingPods(now), options_).BlockersOf(node).empty();
}

}  // namespace plimsoll
