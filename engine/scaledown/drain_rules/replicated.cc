#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// Nothing brings back a pod without a controller, and there is no telling what a custom one does.
std::optional<Drainability> RequireKnownController(const DrainContext& context, PodId pod) {
  const Controller& controller = context.snapshot.cohort(pod).controller;
  const std::string_view kind = context.snapshot.dictionary()[controller.kind_name];
  const bool is_built_in = kind == "ReplicaSet" || kind == "StatefulSet" || kind == "Job" ||
                           kind == "ReplicationController";
  if (!controller ||
      (!is_built_in && context.options.scale_down.skip_nodes_with_custom_controller_pods)) {
    return Drainability::Block(stays::kNotReplicated);
  }
  return std::nullopt;
}

}  // namespace plimsoll
