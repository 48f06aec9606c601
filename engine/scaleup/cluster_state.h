#pragma once

#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/scaleup/node_health.h>

namespace plimsoll {

struct GroupState {
  std::vector<NodeId> usable;
  std::vector<NodeId> starting;
  int member_count = 0;
  int unready_count = 0;
  int upcoming = 0;  // Nodes that have been asked for, and are not there or still starting.
  bool healthy = true;
};

// The autoscaler's count of nodes at the start of a loop.
struct ClusterState {
  IdVector<NodeGroupId, GroupState> groups;
  std::vector<NodeId> usable_without_group;
  int usable_count = 0;
  int unready_count = 0;
  int node_count = 0;  // Usable or upcoming: what --max-nodes-total limits.
  bool healthy = true;
};

ClusterState Survey(const Snapshot& snapshot, NodeInspector& inspector,
                    const AutoscalerOptions& options, Time now);

}  // namespace plimsoll
