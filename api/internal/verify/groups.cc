
#include <plimsoll/api/internal/verify/findings.h>
#include <plimsoll/base/text.h>

namespace plimsoll {
namespace {

struct GroupPrediction {
  GroupState state;
  int nodes_added = 0;
  int removable = 0;  // Each alone.
  int unneeded = 0;   // Together.
};

IdVector<NodeGroupId, GroupPrediction> PredictGroups(Study& study) {
  Snapshot& snapshot = study.snapshot();
  const AutoscalerOptions& options = study.options().autoscaler;
  NodeInspector inspector(snapshot.dictionary(), options);
  IdVector<NodeGroupId, GroupPrediction> predictions;
  for (GroupState& state : Survey(snapshot, inspector, options, study.now()).groups) {
    predictions.Add({std::move(state)});
  }
  study.autoscaler().ViewForScaleDown(study.now(), [&](const ScaleDownView& view) {
    RemovalJudge judge(view, options);
    for (const NodeId node : judge.Candidates()) {
      if (judge.BlockersOf(node).empty()) ++predictions[snapshot.node(node).group].removable;
    }
  });
  for (const Unneeded& each : study.autoscaler().FindUnneeded(study.now())) {
    ++predictions[snapshot.node(each.node).group].unneeded;
  }
  const Snapshot::Trial trial(snapshot);
  for (const auto& [group, from, to] : study.autoscaler().RunOnce(study.now())) {
    predictions[group].nodes_added = to - from;
  }
  return predictions;
}

// What was observed, and what is predicted. Which nodes are unneeded, where only some of them can
// be, is left to chance; so only a cluster that has none at all speaks against there being some.
std::optional<std::pair<std::string, std::string>> FirstDifference(const GroupStatus& status,
                                                                   const GroupPrediction& ours,
                                                                   bool any_has_candidates) {
  const auto health = [](bool healthy) { return healthy ? "is healthy" : "is unhealthy"; };
  if (status.registered != ours.state.member_count) {
    return std::pair("has " + Counted(status.registered, "node"),
                     "has " + Counted(ours.state.member_count, "node"));
  }
  if (status.healthy != ours.state.healthy) {
    return std::pair(health(status.healthy), health(ours.state.healthy));
  }
  if (ours.nodes_added > 0 && (status.scale_up == "NoActivity" || status.scale_up == "NotNeeded")) {
    return std::pair("is not scaling up", "gains " + Counted(ours.nodes_added, "node"));
  }
  if (status.scale_down_candidates > ours.removable || (ours.unneeded > 0 && !any_has_candidates)) {
    return std::pair("has " + Counted(status.scale_down_candidates, "unneeded node"),
                     Counted(ours.removable, "node") + " could go");
  }
  return std::nullopt;
}

}  // namespace

void VerifyGroups(Study& study, Findings& findings) {
  const Snapshot& snapshot = study.snapshot();
  bool any_is_reported = false;
  bool any_has_candidates = false;
  for (const NodeGroup& group : snapshot.cluster().groups) {
    any_is_reported |= group.reported.has_value();
    any_has_candidates |= group.reported.value_or(GroupStatus()).scale_down_candidates > 0;
  }
  IdVector<NodeGroupId, GroupPrediction> predictions;
  if (any_is_reported) predictions = PredictGroups(study);
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (!group.reported) {
      findings.CannotCheck(group.name,
                           "the input has no status of the autoscaler's for these groups");
    } else if (auto difference =
                   FirstDifference(*group.reported, predictions[id], any_has_candidates)) {
      findings.Disagree(difference->first, difference->second).set_node_group(group.name);
    } else {
      findings.Agree();
    }
  }
}

}  // namespace plimsoll
