#include <plimsoll/cluster/edit_nodes.h>

namespace plimsoll {

void AddTaint(Snapshot& snapshot, NodeId id, const Taint& taint) {
  Node node = snapshot.node(id);
  Taints taints = snapshot.dictionary()[node.taints];
  if (HasTaint(taints, taint.key)) return;
  taints.push_back(taint);
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  snapshot.UpdateNode(id, node);
}

void RemoveTaint(Snapshot& snapshot, NodeId id, Symbol key) {
  Node node = snapshot.node(id);
  if (!HasTaint(snapshot.dictionary()[node.taints], key)) return;
  Taints taints = snapshot.dictionary()[node.taints];
  std::erase_if(taints, [&](const Taint& taint) { return taint.key == key; });
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  snapshot.UpdateNode(id, node);
}

void SetAnnotation(Snapshot& snapshot, NodeId id, Symbol key, Symbol value) {
  Node node = snapshot.node(id);
  LabelSet annotations = snapshot.dictionary()[node.annotations];
  value ? annotations.Set(key, value) : annotations.Erase(key);
  node.annotations = snapshot.dictionary().Intern(std::move(annotations));
  snapshot.UpdateNode(id, node);
}

void EraseNodeClaimOf(Snapshot& snapshot, NodeId id) {
  const Symbol provider_id = snapshot.node(id).provider_id;
  if (snapshot.dictionary()[provider_id].empty()) return;
  const std::vector<const Object*> claims = snapshot.objects().NodeClaimsOf(provider_id);
  if (!claims.empty()) snapshot.EraseObject(claims.front()->key);
}

void SetCordon(Snapshot& snapshot, NodeId id, bool cordoned) {
  cordoned ? AddTaint(snapshot, id, {symbols::kCordon})
           : RemoveTaint(snapshot, id, symbols::kCordon);
  Node node = snapshot.node(id);
  node.unschedulable = cordoned;
  snapshot.UpdateNode(id, node);
}

ConditionsId ReadyConditions(Dictionary& dictionary, bool ready, Time since) {
  return dictionary.Intern(std::vector<NodeCondition>{
      {symbols::Of("Ready"), ready ? symbols::Of("True") : symbols::Of("Unknown"), since}});
}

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

}  // namespace plimsoll
