#pragma once

#include <optional>

namespace plimsoll {

class Snapshot;
struct Cluster;

// The minor versions of the Kubernetes releases that are modelled.
inline constexpr int kOldestKubernetes = 34;
inline constexpr int kNewestKubernetes = 36;

// The behaviour that differs between releases of Kubernetes. Other code tests these members,
// never the version.
struct KubernetesRules {
  static KubernetesRules Of(int minor);

  // NodeResourcesBalancedAllocation scores how much the pod improves a node's balance, and not the
  // balance that results.
  bool scores_change_in_balance = false;
  // The API server lets a suspended Job change its containers' resources.
  bool suspended_jobs_may_resize = false;
  // The search for devices passes over pools that are incomplete or invalid, and judges a pool by
  // all its slices, and not only by those that the node reaches.
  bool skips_broken_pools = false;
  // DynamicResources prefers the nodes that give an earlier one of a request's `firstAvailable`.
  bool scores_first_available = false;
};

// Returns the rules of the release `minor`, or else of the newest kubelet's. For a release that is
// not modelled, it takes the nearest one and says so in the snapshot's notes.
KubernetesRules KubernetesRulesFor(Snapshot& snapshot, std::optional<int> minor);

// No kubelet may be newer than the control plane, so the newest is the best guess at its version.
std::optional<int> MinorOfNewestKubelet(const Cluster& cluster);

}  // namespace plimsoll
