#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/engine/autoscaling/own_pod.h>
#include <plimsoll/engine/karpenter/explain/explain.h>
#include <plimsoll/engine/karpenter/input/find_pools.h>
#include <plimsoll/engine/karpenter/input/settings.h>
#include <plimsoll/engine/karpenter/karpenter.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/loops/timed_loops.h>
#include <plimsoll/engine/karpenter/loops/untimed_loops.h>
#include <plimsoll/proto/results.pb.h>

namespace plimsoll::karpenter {
namespace {

class Karpenter final : public NodeAutoscaler {
 public:
  Karpenter(const NodeAutoscalerInputs& inputs, const Options& options)
      : context_(inputs.snapshot, inputs.cloud, options, Lottery(inputs.run.seed)),
        own_pod_(inputs.snapshot, kProgram) {
    inputs.snapshot.notes().AddFrom(options.notes);
    AuditPools(context_);
  }

  Templates Begin(Present now) override {
    start_ = now;
    if (!now.waits_are_over) timed_.emplace(context_, now.time);
    return {};
  }

  std::vector<Node> LaunchesUnderWay() override {
    return TakeLaunchesUnderWay(ClusterState(context_, start_));
  }

  // Only a simulation gets these. A plan would remove the nodes at once, but their drains may be
  // blocked for ever, so it gets them from Disrupt.
  std::vector<Disruption> DisruptionsUnderWay() override {
    return timed_ ? ForcedDeletions(ClusterState(context_, start_), /*repeats=*/true)
                  : std::vector<Disruption>();
  }

  std::vector<ScaleUpRequest> Provision(Present now) override {
    if (own_pod_.IsDown()) {
      timed_.reset();  // It starts afresh when it runs again.
      return {};
    }
    if (now.waits_are_over) return untimed_.Provision(now);
    if (!timed_) timed_.emplace(context_, now.time);
    return timed_->Provision(now.time);
  }

  std::vector<Disruption> Disrupt(Present now) override {
    if (timed_) return timed_->Disrupt(now.time);
    return now.waits_are_over && !own_pod_.IsDown() ? untimed_.Disrupt(now)
                                                    : std::vector<Disruption>();
  }

  bool Confirm(const Disruption& disruption, Present /*now*/) override {
    return untimed_.Confirm(disruption);
  }

  Time NextWake() const override { return timed_ ? timed_->NextWake() : kNever; }
  void OnPodChange(Time now, PodId id, const Pod& before) override {
    if (timed_) timed_->OnPodChange(now, id, before);
  }
  void OnNodeChange(Time now, NodeId id, const Node& before) override {
    if (timed_) timed_->OnNodeChange(now, id, before);
  }
  void OnOtherChange(Time now) override {
    if (timed_) timed_->NoteChange(now);
  }

  bool OnInterruptionWarning(Time now, NodeId node) override {
    const bool acts = timed_ && context_.options.hears_of_interruptions &&
                      context_.snapshot.group(context_.snapshot.node(node).group).type ==
                          NodeGroup::Type::kNodePool;
    if (acts) timed_->OnInterruptionWarning(now, node);
    return acts;
  }

  std::vector<ScaleUpInfo> ExplainPods(Present now, std::span<const PodId> pods) override {
    if (own_pod_.IsDown())
      return std::vector(
          pods.size(),
          ScaleUpInfo{.ignored = "gets no new node, because Karpenter's own pod is not running"});
    return karpenter::ExplainPods(context_, now, pods);
  }

  ScaleDownInfo ExplainNodes(Present now, std::span<const NodeId> nodes) override {
    own_pod_.IsDown();  // The verdicts hold once it runs again, so a warning is enough.
    return karpenter::ExplainNodes(context_, now, nodes);
  }

  std::vector<ScaleUpRequest> ExplainLoop(Present now, results::ExplainScaleUp* explanation,
                                          bool names_pods) override {
    if (!own_pod_.IsDown()) return karpenter::ExplainLoop(context_, now, explanation, names_pods);
    if (explanation != nullptr) explanation->set_remark("Karpenter is not running.");
    return {};
  }

  std::vector<DriftedNode> DriftedNodes(Present now) override {
    return karpenter::DriftedNodes(context_, now);
  }

  std::vector<StatusCheck> Verify(Present now) override { return karpenter::Verify(context_, now); }

 private:
  Context context_;
  OwnPod own_pod_;
  Present start_;
  UntimedLoops untimed_{context_};
  std::optional<TimedLoops> timed_;  // Set only in a simulation, while its pod runs.
};

}  // namespace

NodeAutoscalerPlugin Plugin(Options options) {
  const auto shared = std::make_shared<const Options>(std::move(options));
  return {
      .find_pools = [shared](Cluster& cluster) { FindPools(cluster, *shared); },
      .make =
          [shared](const NodeAutoscalerInputs& inputs) {
            return std::make_unique<Karpenter>(inputs, *shared);
          },
  };
}

}  // namespace plimsoll::karpenter
