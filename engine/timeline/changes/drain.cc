#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

void Cordon(Snapshot& snapshot, NodeId id) {
  Node node = snapshot.node(id);
  Taints taints = snapshot.dictionary()[node.taints];
  if (!HasTaint(taints, symbols::kCordon)) taints.push_back({symbols::kCordon});
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  node.unschedulable = true;
  snapshot.UpdateNode(id, node);
}

// Returns whether the pods that were there are all gone.
bool DrainNode(Planner& planner, NodeId node) {
  Snapshot& snapshot = planner.snapshot();
  Budgets& budgets = planner.controllers().control().budgets();
  PodList left = snapshot.PodsOn(node);
  std::erase_if(left, [&](PodId pod) {
    return snapshot.cohort(pod).is_daemon || snapshot.cohort(pod).is_mirror;
  });

  left = planner.EvictWithinBudgets(std::move(left), Ledger::kDrained);
  for (const PodId pod : left)
    planner.ledger().blockages.push_back({node, pod, budgets.Objection(pod)});
  return left.empty();
}

}  // namespace

std::vector<NodeId> DrainNodes(Planner& planner, const std::vector<NodeId>& nodes) {
  // All first, so that no pod moves to a node that is about to be drained too.
  for (const NodeId node : nodes) Cordon(planner.snapshot(), node);
  std::vector<NodeId> emptied;
  for (const NodeId node : nodes) {
    if (DrainNode(planner, node)) emptied.push_back(node);
  }
  return emptied;
}

}  // namespace plimsoll
