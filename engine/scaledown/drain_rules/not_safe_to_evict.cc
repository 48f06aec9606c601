#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

std::optional<Drainability> ProtectIfNotSafeToEvict(const DrainContext& context, PodId pod) {
  if (AnnotationOf(context.snapshot, pod, kSafeToEvict) == symbols::Of("false")) {
    return Drainability::Block(stays::kNotSafeToEvict);
  }
  return std::nullopt;
}

}  // namespace plimsoll
