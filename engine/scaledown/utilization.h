#pragma once

#include <plimsoll/base/time.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// How full a node is, by requests, and how full it must be to stay.
struct Utilization {
  ResourceId resource;  // GPUs on a GPU node; elsewhere the fuller of CPU and memory.
  double share = 0;
  double threshold = 0;
  bool lacks_allocatable = false;  // Then `share` is 0.

  bool IsLow(const AutoscalerRules& rules) const {
    return rules.removes_nodes_at_threshold ? share <= threshold : share < threshold;
  }
};

// The options of the node's group come before `options`.
Utilization UtilizationOf(const Snapshot& snapshot, NodeId node, const ScaleDownOptions& options,
                          Time now);

}  // namespace plimsoll
