#pragma once

#include <utility>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Does nothing if the node has a taint with that key.
inline void AddTaint(Snapshot& snapshot, NodeId id, const Taint& taint) {
  Node node = snapshot.node(id);
  Taints taints = snapshot.dictionary()[node.taints];
  if (HasTaint(taints, taint.key)) return;
  taints.push_back(taint);
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  snapshot.UpdateNode(id, node);
}

inline void RemoveTaint(Snapshot& snapshot, NodeId id, Symbol key) {
  Node node = snapshot.node(id);
  if (!HasTaint(snapshot.dictionary()[node.taints], key)) return;
  Taints taints = snapshot.dictionary()[node.taints];
  std::erase_if(taints, [&](const Taint& taint) { return taint.key == key; });
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  snapshot.UpdateNode(id, node);
}

}  // namespace plimsoll
