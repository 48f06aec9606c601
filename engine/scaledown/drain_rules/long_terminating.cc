#include <chrono>

#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// The deletion time already includes the grace period, so the autoscaler waits for that twice.
bool IsLongTerminating(const Snapshot& snapshot, PodId pod, Time now) {
  using Seconds = std::chrono::duration<double>;
  constexpr double kSlack = 30;
  if (!snapshot.pod(pod).IsTerminating()) return false;
  const auto grace = static_cast<double>(snapshot.cohort(pod).grace_seconds);
  return now - snapshot.pod(pod).deleted > Seconds(grace + kSlack);
}

std::optional<Drainability> LeaveLongTerminatingPod(const DrainContext& context, PodId pod) {
  if (IsLongTerminating(context.snapshot, pod, context.now)) return Drainability::Stay();
  return std::nullopt;
}

}  // namespace plimsoll
