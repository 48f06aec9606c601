#pragma once

#include <span>
#include <vector>

#include <plimsoll/engine/autoscaling/scale_down_info.h>
#include <plimsoll/engine/karpenter/explain/remedies.h>
#include <plimsoll/engine/karpenter/explain/removal_trial.h>

namespace plimsoll::karpenter {

// A node that stays, with what might free it.
struct HeldNode {
  ScaleDownInfo::Verdict* verdict;
  // For each of the verdict's reasons: the remedies to try, in order.
  std::vector<std::vector<Remedy>> remedies;
  std::vector<const Remedy*> freeing;  // TryRemedies sets this, if they free the node at a saving.
};

// Tries the remedies, and writes into each verdict those that clear a reason, and what they save.
void TryRemedies(Context& context, Present now, std::span<HeldNode> nodes);

// Groups the nodes by the kinds of remedy that free them, and finds how many of each group can go
// together. `already` are the nodes that the snapshot has lost in an enclosing trial.
std::vector<ScaleDownInfo::Proposal> Propose(Context& context, Present now,
                                             std::span<const HeldNode> nodes,
                                             const Removals& already);

}  // namespace plimsoll::karpenter
