#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

// Returns whether the pods that were there are all gone.
bool DrainNode(Planner& planner, NodeId node) {
  Budgets& budgets = planner.controllers().control().budgets();
  const PodList left =
      planner.EvictWithinBudgets(PodsToDrain(planner.snapshot(), node), Ledger::kDrained);
  for (const PodId pod : left)
    planner.ledger().blockages.push_back({node, pod, budgets.Objection(pod)});
  return left.empty();
}

}  // namespace

void SetCordon(Snapshot& snapshot, NodeId id, bool cordoned) {
  cordoned ? AddTaint(snapshot, id, {symbols::kCordon})
           : RemoveTaint(snapshot, id, symbols::kCordon);
  Node node = snapshot.node(id);
  node.unschedulable = cordoned;
  snapshot.UpdateNode(id, node);
}

PodList PodsToDrain(const Snapshot& snapshot, NodeId node) {
  PodList pods = snapshot.PodsOn(node);
  std::erase_if(pods, [&](PodId pod) { return snapshot.cohort(pod).IsItsNodesOwn(); });
  return pods;
}

std::vector<NodeId> DrainNodes(Planner& planner, const std::vector<NodeId>& nodes) {
  // All first, so that no pod moves to a node that is about to be drained too.
  for (const NodeId node : nodes) SetCordon(planner.snapshot(), node, true);
  std::vector<NodeId> emptied;
  for (const NodeId node : nodes) {
    if (DrainNode(planner, node)) emptied.push_back(node);
  }
  return emptied;
}

}  // namespace plimsoll
