#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// A pod of kube-system is taken to be vital, unless a disruption budget says how vital.
std::optional<Drainability> ProtectSystemPod(const DrainContext& context, PodId pod) {
  const ScaleDownOptions& options = context.options.scale_down;
  if (!options.skip_nodes_with_system_pods ||
      context.snapshot.cohort(pod).namespace_name != symbols::Of("kube-system") ||
      !context.budgets.Covering(pod).empty()) {
    return std::nullopt;
  }
  const Time created = context.snapshot.pod(pod).created;
  const bool has_had_its_time =
      created != kNoTime && context.now - created > options.blocking_system_pod_timeout;
  if (context.options.rules.evicts_old_system_pods && has_had_its_time) return Drainability::Move();
  return Drainability::Block(stays::kSystemPod);
}

}  // namespace plimsoll
