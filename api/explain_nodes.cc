#include <algorithm>
#include <functional>
#include <utility>

#include <plimsoll/api/api.h>
#include <plimsoll/api/internal/nodes/blocker_text.h>
#include <plimsoll/api/internal/nodes/proposals.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/cluster/stay_reasons.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/scaledown/missing_controllers.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {
namespace {

using NodeExplanation = results::ExplainNodes::Node;

std::vector<NodeId> NodesAskedAbout(Snapshot& snapshot, const NodesQuestion& question) {
  if (question.nodes.empty()) return snapshot.nodes().ToVector();
  NodeSet asked;
  for (const std::string& text : question.nodes) {
    for (const NodeId node : FindNodes(snapshot, text).nodes) asked.Insert(node);
  }
  return asked.ToVector();
}

void SetFirstFinding(const Cluster& cluster, const Blocker& first, NodeExplanation& out) {
  if (first.reason == stays::kStarting) return;
  if (!first.pod || first.reason == stays::kNoPlace) {
    out.set_reason(std::string(first.reason));
    return;
  }
  const bool only_waits = first.reason == stays::kOnCompletion;
  out.set_reason(std::string(only_waits ? first.reason : stays::kBlockedByPod));
  out.mutable_blocking_pod()->set_pod(cluster.NameOf(first.pod));
  out.mutable_blocking_pod()->set_reason(std::string(first.reason));
}

NodeExplanation ExplainNode(const RemedyContext& context, const Diagnosis& diagnosis) {
  const Snapshot& snapshot = context.view.snapshot;
  const Cluster& cluster = snapshot.cluster();
  const NodeId node = diagnosis.node;
  NodeExplanation out;
  out.set_node(cluster.NameOf(node));
  if (const NodeGroupId group = snapshot.node(node).group)
    out.set_node_group(snapshot.group(group).name);
  out.set_utilization(
      UtilizationOf(snapshot, node, context.options.scale_down, context.view.now).share);
  out.set_removable(diagnosis.findings.empty());
  out.mutable_blocking_pod();
  if (!out.removable()) SetFirstFinding(cluster, diagnosis.findings.front().blocker, out);
  for (const auto& [blocker, remedies] : diagnosis.findings) {
    results::ExplainNodes::Blocker& row = *out.add_blockers();
    row.set_reason(std::string(blocker.reason));
    row.set_why(BlockerText(context, node, blocker));
    if (!remedies.empty()) row.set_fix(remedies.front().text);
    if (!blocker.pod) continue;
    row.set_pod(cluster.NameOf(blocker.pod));
    row.set_workload(WorkloadNameOf(cluster, snapshot.cohort(blocker.pod)));
  }
  return out;
}

void AddSavings(Study& study, const RemedyContext& context, std::span<const Diagnosis> diagnoses,
                results::ExplainNodes& result) {
  const std::vector<NodeId> anyway = RemovableTogether(context, diagnoses);
  results::ExplainNodes::Saving& together = *result.mutable_together();
  for (const NodeId node : anyway) together.add_nodes(study.snapshot().cluster().NameOf(node));
  together.set_hourly_cost(study.HourlyCostOf(anyway).hourly);

  for (const Proposal& proposal : Propose(context, diagnoses)) {
    const double saving = study.HourlyCostOf(proposal.removable).hourly - together.hourly_cost();
    if (proposal.removable.size() <= anyway.size() || saving < 0) continue;
    results::ExplainNodes::Proposal& row = *result.add_proposals();
    row.set_action(proposal.action);
    row.mutable_fixes()->Assign(proposal.fixes.begin(), proposal.fixes.end());
    row.set_nodes_freed(static_cast<int>(proposal.removable.size() - anyway.size()));
    row.set_hourly_saving(saving);
  }
  std::stable_sort(
      result.mutable_proposals()->begin(), result.mutable_proposals()->end(),
      [](const auto& a, const auto& b) { return a.hourly_saving() > b.hourly_saving(); });
}

void WarnIfNothingWillGo(Study& study) {
  Notes& notes = study.snapshot().notes();
  if (!study.options().autoscaler.scale_down.enabled) {
    notes.Warn(
        "--scale-down-enabled is false, so no node goes. These verdicts hold once it is on.");
  }
  if (!study.autoscaler().IsClusterHealthy(study.now())) {
    notes.Warn(
        "So many nodes are unready that the autoscaler does nothing. These verdicts hold "
        "once they recover.");
  }
}

}  // namespace

Answer<results::ExplainNodes> ExplainNodes(Cluster cluster, const Request& request,
                                           const NodesQuestion& question) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  if (study.MakeChanges()) study.planner().Settle();
  const AutoscalerOptions& options = study.options().autoscaler;
  const std::vector<NodeId> nodes = NodesAskedAbout(study.snapshot(), question);
  WarnIfNothingWillGo(study);
  WarnOfMissingControllers(study.snapshot(), options.scale_down);

  results::ExplainNodes result;
  result.set_cost_estimated(study.HourlyCostOf(nodes).estimated);
  study.autoscaler().ViewForScaleDown(study.now(), [&](const ScaleDownView& view) {
    RemovalJudge judge(view, options);
    const RemedyContext context{view, options, judge};
    std::vector<Diagnosis> diagnoses;
    for (const NodeId node : nodes) {
      diagnoses.push_back(Diagnose(context, node));
      NodeExplanation& row = *result.add_nodes() = ExplainNode(context, diagnoses.back());
      row.set_hourly_cost(
          PriceOf(view.snapshot.cluster(), view.snapshot.node(node), study.options().rates).hourly);
    }
    AddSavings(study, context, diagnoses, result);
  });
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
