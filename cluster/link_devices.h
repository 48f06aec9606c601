#pragma once

#include <string_view>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Moves each ResourceSlice that names a node into that node, and gives each ResourceClaim its owner
// and its users. Call it once the pods are on their nodes.
void LinkDevices(Cluster& cluster);

// Does the same for one ResourceSlice that has just been stored, if it names a node.
void MoveSliceIntoItsNode(Snapshot& snapshot, const ObjectKey& key);

// Returns false if no node has a ResourceSlice of that name.
bool EraseSliceFromItsNode(Snapshot& snapshot, std::string_view name);

}  // namespace plimsoll
