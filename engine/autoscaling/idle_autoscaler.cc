#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/engine/autoscaling/idle_autoscaler.h>
#include <plimsoll/engine/autoscaling/requested_share.h>
#include <plimsoll/engine/autoscaling/unremovable_codes.h>

namespace plimsoll {
namespace {

class IdleAutoscaler final : public NodeAutoscaler {
 public:
  IdleAutoscaler(const Snapshot& snapshot, std::unique_ptr<NodeAutoscaler> original)
      : snapshot_(snapshot), original_(std::move(original)) {}

  Templates Begin(Present now) override { return original_->Begin(now.AfterAllWaits()); }
  std::vector<ScaleUpRequest> Provision(Present /*now*/) override { return {}; }
  std::vector<Disruption> Disrupt(Present /*now*/) override { return {}; }

  std::vector<ScaleUpInfo> ExplainPods(Present /*now*/, std::span<const PodId> pods) override {
    return std::vector<ScaleUpInfo>(pods.size());
  }

  ScaleDownInfo ExplainNodes(Present /*now*/, std::span<const NodeId> nodes) override {
    ScaleDownInfo info;
    for (const NodeId node : nodes) {
      UnremovableReason reason{.code = unremovable::kNotAutoscaled, .text = "is in no node group"};
      if (const NodeGroupId group = snapshot_.node(node).group) {
        reason.code = unremovable::kNotManaged;
        reason.text = fmt::format("is in the node group {}, which no autoscaler resizes",
                                  snapshot_.group(group).name);
      }
      info.nodes.push_back({node, RequestedShareOf(snapshot_, node), {std::move(reason)}});
    }
    return info;
  }

 private:
  const Snapshot& snapshot_;
  std::unique_ptr<NodeAutoscaler> original_;
};

}  // namespace

NodeAutoscalerPlugin Idle(NodeAutoscalerPlugin plugin) {
  const auto make = [make_original = std::move(plugin.make)](const NodeAutoscalerInputs& inputs) {
    return std::make_unique<IdleAutoscaler>(inputs.snapshot, make_original(inputs));
  };
  return {std::move(plugin.find_pools), make};
}

}  // namespace plimsoll
