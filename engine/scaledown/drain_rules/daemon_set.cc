#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// Every other node has its own.
std::optional<Drainability> LeaveDaemonPod(const DrainContext& context, PodId pod) {
  if (context.snapshot.cohort(pod).is_daemon) return Drainability::Stay();
  return std::nullopt;
}

}  // namespace plimsoll
