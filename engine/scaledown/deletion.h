#pragma once

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

// What the autoscaler does to a node that it takes away.
namespace plimsoll {

inline constexpr Taint kSoftTaint{symbols::Of("DeletionCandidateOfClusterAutoscaler"),
                                  symbols::kEmpty, Effect::kPreferNoSchedule};

// Those that a drain evicts and waits for. The rest go down with the node.
inline PodList PodsToEvict(const Snapshot& snapshot, NodeId node,
                           const AutoscalerOptions& options) {
  PodList pods = snapshot.PodsOn(node);
  std::erase_if(pods, [&](PodId pod) {
    return snapshot.cohort(pod).IsItsNodesOwn() ||
           IsExpendable(snapshot.shape(pod), options.expendable_pods_priority_cutoff);
  });
  return pods;
}

}  // namespace plimsoll
