#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

// How pods use devices.
namespace plimsoll {

// A device that a pod would have on a node.
struct AssignedDevice {
  std::string claim;  // "namespace/name".
  std::string request;
  std::string driver;
  std::string pool;
  std::string device;
};

// The pod must fit the node.
std::vector<AssignedDevice> DevicesOfPodOn(Snapshot& snapshot, PodId pod, NodeId node);

// Returns a score for each node. Each request with `firstAvailable` adds 8 if the node grants its
// first choice, 7 for its second, and so on. Empty if the pod has no such request. The pod must fit
// the nodes.
std::vector<int> RanksOfSubrequests(Snapshot& snapshot, PodId pod, std::span<const NodeId> nodes);

struct PoolUtilization {
  Symbol driver;
  double share = 0;
  bool is_incomplete = false;
};

// Returns the utilization of the fullest pool that is local to the node; absent if it has none.
// With `by_counters`, a pool of partitions is judged by its counters, and not by its devices.
std::optional<PoolUtilization> DeviceUtilizationOf(const Snapshot& snapshot, NodeId node,
                                                   bool by_counters);

}  // namespace plimsoll
