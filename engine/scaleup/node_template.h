#pragma once

#include <optional>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// What the autoscaler expects a group's next node to be.
struct NodeTemplate {
  Node node;
  std::vector<Pod> pods;  // Those that it starts with: DaemonSets' and mirror pods.
  Symbol member;          // The node that it was made from; none if from `spec.template`.

  // Adds a nameless node like it, with its pods. Call it inside a trial.
  NodeId AddCopyTo(Snapshot& snapshot) const {
    const NodeId copy = snapshot.AddNode(node);
    for (Pod pod : pods) {
      pod.node = copy;
      snapshot.AddPod(pod);
    }
    return copy;
  }
};

// Absent for a group with neither a usable member nor `spec.template`.
using Templates = IdVector<NodeGroupId, std::optional<NodeTemplate>>;

}  // namespace plimsoll
