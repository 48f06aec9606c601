#pragma once

#include <string_view>
#include <vector>

#include <plimsoll/cluster/manifest.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/engine/timeline/targets.h>

// docs/changes.md says what each does. All throw InputError.
namespace plimsoll {

void ScaleWorkloads(ControlPlane& plane, std::string_view argument,
                    std::string_view default_namespace);
void ChangeRequests(ControlPlane& plane, std::string_view argument,
                    std::string_view default_namespace);
void RestartWorkloads(ControlPlane& plane, std::string_view argument,
                      std::string_view default_namespace);
// Of any kind but NodeGroup.
void DeleteObject(ControlPlane& plane, std::string_view argument,
                  std::string_view default_namespace);

// These take time in a simulation, which therefore has its own, from the parts below.
void DeleteNodeGroup(Planner& planner, NodeGroupId id);
// Returns those that it emptied.
std::vector<NodeId> DrainNodes(Planner& planner, const std::vector<NodeId>& nodes);
void FailNodes(Planner& planner, const NodeTargets& targets);

void SetCordon(Snapshot& snapshot, NodeId id, bool cordoned);
// All but the node's own.
PodList PodsToDrain(const Snapshot& snapshot, NodeId node);
void MakeUnreachable(Snapshot& snapshot, NodeId id, Time now);

}  // namespace plimsoll
