#pragma once

#include <string>
#include <vector>

#include <plimsoll/engine/planning/optimizer/proof.h>
#include <plimsoll/proto/node.pb.h>

// From today's cluster to the one that was designed.
namespace plimsoll {

// Lets the controllers make every pod that the workloads want, as if each started at once.
void MakeAllPods(Planner& planner);

// Those that are not tied to a node: the ones that run first.
PodList MovablePods(const Snapshot& snapshot);

// Removes the nodes that are not held fixed. `movable` become pending.
void ClearNodes(Planner& planner, const PodList& movable);

// Adds the proof's nodes, with their pods. Returns the groups, the dearest first, under a name
// that each member has as a label. With `keeps_size`, the autoscaler may not shrink them.
std::vector<std::pair<OfferId, kube::NodeGroup>> BuildNodes(Planner& planner, const Market& market,
                                                            const Proof& proof, bool keeps_size);

}  // namespace plimsoll
