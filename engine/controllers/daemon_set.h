#pragma once

#include <map>

#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

// Some nodes, with the DaemonSets' pods that are on them or are meant to be.
struct Sites {
  // A node that is gone may still have pods waiting for it.
  Sites(const Snapshot& snapshot, const std::set<Symbol>& node_names);

  NodeSet nodes;
  std::map<ObjectKey, PodList> pods;  // The active ones, by controller.
};

// Gives each node that suits the DaemonSet a pod, takes them off the others, and replaces outdated
// ones as far as the pods that are available now allow. The scheduler places the new pods.
// Unless `changed` is null, nothing has changed elsewhere since its last sync.
void SyncDaemonSet(PodControl& control, const Object& daemon_set, const Sites* changed = nullptr);

}  // namespace plimsoll
