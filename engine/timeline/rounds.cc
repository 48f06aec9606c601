#include <algorithm>
#include <cstddef>
#include <vector>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/scaledown/deletion.h>
#include <plimsoll/engine/scaledown/missing_controllers.h>
#include <plimsoll/engine/timeline/cycle_watch.h>
#include <plimsoll/engine/timeline/rounds.h>

namespace plimsoll {
namespace {

// Step 4. Ages stay as they are at --now.
void RunDescheduler(Planner& planner, Descheduler& descheduler) {
  if (planner.Deschedule(descheduler, planner.options().now.value_or(planner.now())))
    planner.Settle();
}

// The soft taint steers the scheduler away from nodes that are soon to go.
void MarkUnneeded(Planner& planner, const std::vector<Unneeded>& unneeded) {
  if (planner.options().autoscaler.scale_down.max_bulk_soft_taint_count == 0) return;
  Snapshot& snapshot = planner.snapshot();
  for (const NodeId node : snapshot.nodes().ToVector()) {
    RemoveTaint(snapshot, node, kSoftTaint.key);
  }
  for (const Unneeded& each : unneeded) {
    AddTaint(snapshot, each.node, kSoftTaint);
  }
}

// The evicted pods land where the scheduler likes, and not where the autoscaler had planned. If a
// budget holds one back, the node stays, and the others stay evicted.
void DrainAndRemove(Planner& planner, NodeId node) {
  Snapshot& snapshot = planner.snapshot();
  PodList pods = PodsToEvict(snapshot, node, planner.options().autoscaler);
  AddTaint(snapshot, node, {symbols::kToBeDeleted});
  const PodList refused = planner.EvictWithinBudgets(std::move(pods), Ledger::kScaleDown);
  for (const PodId pod : refused) {
    planner.ledger().blockages.push_back(
        {node, pod, planner.controllers().control().budgets().Objection(pod)});
  }
  if (refused.empty()) {
    planner.RemoveNode(node, Ledger::kScaleDown);
  } else {
    RemoveTaint(snapshot, node, symbols::kToBeDeleted);
    planner.controllers().NoteNode(node);
  }
  planner.Settle();
}

// Step 5. The real autoscaler drains one node a loop, and simulates them all again in each. Judging
// just the next node again comes to the same, without the square.
void ScaleDown(Planner& planner) {
  const Time time = planner.after_all_waits();
  const std::vector<Unneeded> unneeded = planner.autoscaler().FindUnneeded(time);
  MarkUnneeded(planner, unneeded);
  for (const Unneeded& each : unneeded) {
    if (!planner.ledger().cycle.empty()) break;
    if (planner.autoscaler().MayRemove(each.node, time)) DrainAndRemove(planner, each.node);
  }
  MarkUnneeded(planner, {});
}

}  // namespace

void RunRounds(Planner& planner, Descheduler& descheduler) {
  Ledger& ledger = planner.ledger();
  const AutoscalerOptions& options = planner.options().autoscaler;
  if (options.scale_down.enabled) WarnOfMissingControllers(planner.snapshot(), options.scale_down);
  planner.Settle();

  CycleWatch watch(planner.snapshot(), ledger, options);
  const std::size_t earlier_blockages = ledger.blockages.size();
  const auto progress = [&] { return ledger.evictions.size() + ledger.removed_nodes.size(); };
  while (ledger.cycle.empty()) {
    ++ledger.round_count;
    const std::size_t progress_before = progress();
    ledger.blockages.resize(earlier_blockages);  // Those of scale-down come again if they stand.
    RunDescheduler(planner, descheduler);
    if (options.scale_down.enabled) ScaleDown(planner);
    if (progress() == progress_before) return;
    if (ledger.cycle.empty()) ledger.cycle = watch.EndRound();
  }
}

}  // namespace plimsoll
