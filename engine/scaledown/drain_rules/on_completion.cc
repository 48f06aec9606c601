#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// The node goes once the pod has run to its end, which nothing in a cluster foretells.
std::optional<Drainability> AwaitCompletion(const DrainContext& context, PodId pod) {
  const Snapshot& snapshot = context.snapshot;
  if (context.options.rules.waits_for_completion &&
      snapshot.dictionary()[AnnotationOf(snapshot, pod, kSafeToEvict)] == "on-completion") {
    return Drainability::Block(stays::kOnCompletion);
  }
  return std::nullopt;
}

}  // namespace plimsoll
