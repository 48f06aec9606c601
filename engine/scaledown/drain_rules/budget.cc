#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// One disruption is enough for all of a node's pods: the drain waits for each to be replaced.
std::optional<Drainability> RespectBudgets(const DrainContext& context, PodId pod) {
  for (const ObjectKey& budget : context.budgets.Covering(pod)) {
    if (context.budgets.Left(budget) < 1) return Drainability::Block(stays::kBudget);
  }
  return std::nullopt;
}

}  // namespace plimsoll
