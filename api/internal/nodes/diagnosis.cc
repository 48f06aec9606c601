#include <algorithm>
#include <utility>

#include <plimsoll/api/internal/nodes/diagnosis.h>
#include <plimsoll/cluster/stay_reasons.h>

namespace plimsoll {
namespace {

std::vector<Blocker> BlockersWithRemedies(const RemedyContext& context,
                                          const Diagnosis& diagnosis) {
  Snapshot& snapshot = context.view.snapshot;
  const Snapshot::Trial trial(snapshot);
  AutoscalerOptions options = context.options;
  for (const Diagnosis::Finding& finding : diagnosis.findings) {
    if (!finding.remedies.empty()) finding.remedies.front().apply(snapshot, options);
  }
  return RemovalJudge(context.view, options).BlockersOf(diagnosis.node);
}

// Returns whether any was dropped.
bool DropFailedRemedies(Diagnosis& diagnosis, const std::vector<Blocker>& left) {
  bool dropped = false;
  for (auto& [blocker, remedies] : diagnosis.findings) {
    const auto is_the_same = [&blocker = blocker](const Blocker& other) {
      // A new budget that allows nothing is no better than none.
      const bool is_swapped = blocker.reason == stays::kSystemPod && other.reason == stays::kBudget;
      return other.pod == blocker.pod && (other.reason == blocker.reason || is_swapped);
    };
    if (remedies.empty() || std::ranges::none_of(left, is_the_same)) continue;
    remedies.erase(remedies.begin());
    dropped = true;
  }
  return dropped;
}

}  // namespace

Diagnosis Diagnose(const RemedyContext& context, NodeId node) {
  Diagnosis diagnosis{node};
  for (Blocker& blocker : context.judge.BlockersOf(node)) {
    std::vector<Remedy> remedies =
        blocker.pod ? PodRemedies(context, blocker) : NodeRemedies(context, node, blocker);
    diagnosis.findings.push_back({std::move(blocker), std::move(remedies)});
  }
  const auto has_remedy = [](const Diagnosis::Finding& each) { return !each.remedies.empty(); };
  while (std::ranges::any_of(diagnosis.findings, has_remedy)) {
    const std::vector<Blocker> left = BlockersWithRemedies(context, diagnosis);
    diagnosis.is_curable = left.empty();
    if (!DropFailedRemedies(diagnosis, left)) break;
  }
  return diagnosis;
}

}  // namespace plimsoll
