#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// The kubelet runs it from a file, on this node or nowhere.
std::optional<Drainability> LeaveMirrorPod(const DrainContext& context, PodId pod) {
  if (context.snapshot.cohort(pod).is_mirror) return Drainability::Stay();
  return std::nullopt;
}

}  // namespace plimsoll
