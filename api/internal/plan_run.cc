#include <plimsoll/api/internal/plan_run.h>
#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/engine/timeline/rounds.h>

namespace plimsoll {
namespace {

struct GroupExtent {
  int nodes = 0;
  Price cost;
};

IdVector<NodeGroupId, GroupExtent> ExtentOfGroups(const Snapshot& snapshot, const Rates& rates) {
  IdVector<NodeGroupId, GroupExtent> extents(snapshot.cluster().groups.size());
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    if (!node.group) continue;
    ++extents[node.group].nodes;
    extents[node.group].cost += PriceOf(snapshot.cluster(), node, rates);
  }
  return extents;
}

void ReportLedger(const Snapshot& snapshot, const Ledger& ledger, results::Plan& plan) {
  const Cluster& cluster = snapshot.cluster();
  for (const PodId pod : ledger.placed) {
    if (!snapshot.pod(pod).node) continue;
    results::Plan::Placement& row = *plan.add_placements();
    row.set_pod(cluster.NameOf(pod));
    row.set_node(cluster.NameOf(snapshot.pod(pod).node));
  }
  for (const Ledger::Eviction& eviction : ledger.evictions) {
    results::Plan::Eviction& row = *plan.add_evictions();
    row.set_pod(cluster.NameOf(eviction.pod));
    row.set_node(cluster.NameOf(eviction.node));
    row.set_cause(std::string(eviction.cause));
    row.set_workload(WorkloadNameOf(cluster, snapshot.cohort(eviction.pod)));
    row.set_lost(eviction.lost);
    row.set_plugin(eviction.plugin);
  }
  for (const auto& [object, rejection] : ledger.rejections)
    *plan.add_rejected() = RowOf(object, rejection);
  for (const Ledger::Blockage& blockage : ledger.blockages) {
    results::Plan::Blocked& row = *plan.add_blocked();
    row.set_node(cluster.NameOf(blockage.node));
    row.set_pod(cluster.NameOf(blockage.pod));
    row.set_reason(blockage.reason);
  }
  for (const NodeId node : ledger.removed_nodes) plan.add_removed_nodes(cluster.NameOf(node));
  for (const auto& [workload, sentence] : ledger.stalls) plan.add_stalled(sentence);
  plan.mutable_cycle()->Assign(ledger.cycle.begin(), ledger.cycle.end());
  plan.set_settled(ledger.cycle.empty());
  plan.set_round_count(ledger.round_count);
  plan.set_peak_node_count(ledger.peak_node_count);
}

BindingLimits ReportPending(Study& study, results::Plan& plan) {
  Snapshot& snapshot = study.snapshot();
  const PodList pending = snapshot.pending_pods().ToVector();
  const Representatives distinct(snapshot, pending);
  std::vector<std::vector<Prospect>> prospects;
  const std::vector<std::string> outlook =
      study.ScaleUpOutlook(distinct.pods, study.planner().after_all_waits(), &prospects);

  for (const auto& of_pod : prospects) WarnOfBrokenPromises(snapshot, of_pod);
  const Nominations nominations(snapshot);
  std::vector<results::Plan::Pending> rows(distinct.pods.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const PodId pod = distinct.pods[i];
    const Judgement judgement = Judge(snapshot, study.scheduler(), nominations, pod, false);
    rows[i].set_message(judgement.message);
    rows[i].set_workload(WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod)));
    // Where no new node is in question, the nodes that there are say more.
    const bool is_about_present_nodes =
        snapshot.cohort(pod).is_daemon || snapshot.cluster().groups.empty();
    const auto& miss = judgement.nearest_miss;
    rows[i].set_why(is_about_present_nodes && miss
                        ? MisfitOnNodeText(snapshot, miss->node, miss->misfit)
                        : outlook[i]);
  }
  for (std::size_t i = 0; i < pending.size(); ++i) {
    results::Plan::Pending& row = *plan.add_pending() = rows[distinct.place_of[i]];
    row.set_pod(snapshot.cluster().NameOf(pending[i]));
  }
  return {snapshot.cluster(), study.options().autoscaler, prospects};
}

}  // namespace

PlanRun RunPlan(Cluster cluster, const Request& request, std::span<const LoadedChange> changes) {
  Study study(std::move(cluster), request, changes);
  const Snapshot& snapshot = study.snapshot();
  results::Plan plan;
  const auto before = ExtentOfGroups(snapshot, study.options().rates);
  const Price cost_before = study.HourlyCost();
  plan.set_node_count_before(snapshot.nodes().Count());

  study.planner().FinishWhatIsUnderWay();
  study.MakeChanges();
  Descheduler descheduler(study.snapshot(), request.plugins.deschedule);
  RunRounds(study.planner(), descheduler);
  study.autoscaler().StoreMemory();

  const auto after = ExtentOfGroups(snapshot, study.options().rates);
  for (const NodeGroupId id : snapshot.groups()) {
    const Price change{after[id].cost.hourly - before[id].cost.hourly,
                       after[id].cost.estimated || before[id].cost.estimated};
    results::Resize& row = *plan.add_node_groups() =
        ResizeOf(snapshot.group(id), before[id].nodes, change);
    row.set_to(after[id].nodes);
  }
  const Price cost_after = study.HourlyCost();
  results::Plan::Cost& cost = *plan.mutable_cost();
  cost.set_hourly_before(cost_before.hourly);
  cost.set_hourly_after(cost_after.hourly);
  cost.set_hourly_without_changes(cost_after.hourly);
  cost.set_estimated(cost_before.estimated || cost_after.estimated);
  plan.set_node_count_after(snapshot.nodes().Count());
  plan.set_node_count_without_changes(plan.node_count_after());

  ReportLedger(snapshot, study.planner().ledger(), plan);
  BindingLimits limits = ReportPending(study, plan);
  return {study.Finish(std::move(plan)), std::move(limits)};
}

}  // namespace plimsoll
