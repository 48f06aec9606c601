#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {

void FailNodes(Planner& planner, const NodeTargets& targets) {
  Snapshot& snapshot = planner.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  for (const NodeId id : targets.nodes) {
    for (const PodId pod : PodList(snapshot.PodsOn(id)))
      planner.controllers().Evict(pod, Ledger::kNodeFailed);
    Node node = snapshot.node(id);
    Taints taints = dictionary[node.taints];
    std::erase_if(taints, [](const Taint& taint) { return taint.key == symbols::kUnreachable; });
    for (const Effect effect : {Effect::kNoSchedule, Effect::kNoExecute}) {
      taints.push_back({symbols::kUnreachable, symbols::kEmpty, effect});
    }
    node.taints = dictionary.Intern(std::move(taints));
    node.conditions = ReadyConditions(dictionary, false, planner.now());
    // No pod can start there, not even one that tolerates every taint.
    Amounts allocatable = dictionary[node.allocatable];
    for (Amount& amount : allocatable) {
      if (amount.resource == kPodSlots) amount.value = 0;
    }
    node.allocatable = dictionary.Intern(std::move(allocatable));
    snapshot.UpdateNode(id, node);
  }
  planner.cloud().Bar(targets.selector);
  planner.controllers().NoteNodes();
}

}  // namespace plimsoll
