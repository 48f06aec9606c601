#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {

void MakeUnreachable(Snapshot& snapshot, NodeId id, Time now) {
  Dictionary& dictionary = snapshot.dictionary();
  Node node = snapshot.node(id);
  Taints taints = dictionary[node.taints];
  std::erase_if(taints, [](const Taint& taint) { return taint.key == symbols::kUnreachable; });
  for (const Effect effect : {Effect::kNoSchedule, Effect::kNoExecute}) {
    taints.push_back({symbols::kUnreachable, symbols::kEmpty, effect});
  }
  node.taints = dictionary.Intern(std::move(taints));
  node.conditions = ReadyConditions(dictionary, false, now);
  // No pod can start there, not even one that tolerates every taint.
  Amounts allocatable = dictionary[node.allocatable];
  for (Amount& amount : allocatable) {
    if (amount.resource == kPodSlots) amount.value = 0;
  }
  node.allocatable = dictionary.Intern(std::move(allocatable));
  snapshot.UpdateNode(id, node);
}

void FailNodes(Planner& planner, const NodeTargets& targets) {
  for (const NodeId id : targets.nodes) {
    planner.controllers().EvictAllFrom(id, Ledger::kNodeFailed);
    MakeUnreachable(planner.snapshot(), id, planner.now());
    planner.controllers().NoteNode(id);
  }
  planner.cloud().Bar(targets.selector);
}

}  // namespace plimsoll
