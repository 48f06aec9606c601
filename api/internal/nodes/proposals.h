#pragma once

#include <span>
#include <string>
#include <vector>

#include <plimsoll/api/internal/nodes/diagnosis.h>

namespace plimsoll {

// Remedies of the same sorts, tried together.
struct Proposal {
  std::string action;  // "annotate 2 workloads and relax 1 disruption budget".
  std::vector<std::string> fixes;
  std::vector<NodeId> removable;  // With them; also those that can go anyway.
};

// Those of the diagnosed nodes that can all go, as things stand.
std::vector<NodeId> RemovableTogether(const RemedyContext& context,
                                      std::span<const Diagnosis> diagnoses);

// One for each of the commonest combinations of remedies that cures a node.
std::vector<Proposal> Propose(const RemedyContext& context, std::span<const Diagnosis> diagnoses);

}  // namespace plimsoll
