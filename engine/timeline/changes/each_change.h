#pragma once

#include <string_view>
#include <vector>

#include <plimsoll/cluster/manifest.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/engine/timeline/targets.h>

// docs/changes.md says what each does. All throw InputError.
namespace plimsoll {

void DeleteObject(Planner& planner, std::string_view argument, std::string_view default_namespace);
void ScaleWorkloads(Planner& planner, std::string_view argument,
                    std::string_view default_namespace);
void ChangeRequests(Planner& planner, std::string_view argument,
                    std::string_view default_namespace);
void RestartWorkloads(Planner& planner, std::string_view argument,
                      std::string_view default_namespace);

// Returns those that it emptied.
std::vector<NodeId> DrainNodes(Planner& planner, const std::vector<NodeId>& nodes);
void FailNodes(Planner& planner, const NodeTargets& targets);

}  // namespace plimsoll
