#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// Its owner's word overrides every later rule, even a disruption budget.
std::optional<Drainability> MoveIfSafeToEvict(const DrainContext& context, PodId pod) {
  if (AnnotationOf(context.snapshot, pod, kSafeToEvict) == symbols::Of("true")) {
    return Drainability::Move();
  }
  return std::nullopt;
}

}  // namespace plimsoll
