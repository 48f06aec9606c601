#include <algorithm>
#include <string>
#include <utility>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/engine/autoscaling/own_pod.h>
#include <plimsoll/engine/cluster_autoscaler/cluster_autoscaler.h>
#include <plimsoll/engine/cluster_autoscaler/explain/explain.h>
#include <plimsoll/engine/cluster_autoscaler/groups/discovery.h>
#include <plimsoll/engine/cluster_autoscaler/loops/timed_loops.h>
#include <plimsoll/engine/cluster_autoscaler/loops/untimed_loops.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/deletion.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/missing_controllers.h>
#include <plimsoll/engine/cluster_autoscaler/settings.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>
#include <plimsoll/proto/results.pb.h>

namespace plimsoll {
namespace {

class ClusterAutoscaler final : public NodeAutoscaler {
 public:
  ClusterAutoscaler(const NodeAutoscalerInputs& inputs, AutoscalerOptions options,
                    const ClusterAutoscalerPlugins& plugins)
      : inputs_(inputs), options_(std::move(options)), autoscaler_(inputs, options_, plugins) {
    inputs.snapshot.notes().AddFrom(options_.notes);
  }

  Templates Begin(Present now) override {
    if (!now.waits_are_over) timed_.emplace(inputs_, autoscaler_, now.time);
    // A scenario may start on any date, which says nothing of how old the status is.
    PassOnStatus(now.waits_are_over ? now.time : inputs_.snapshot.cluster().newest_time);
    if (options_.scale_down.enabled) {
      WarnOfMissingControllers(inputs_.snapshot, options_.scale_down, scale_down_notes_);
    }
    // The real autoscaler was already running, so it has templates from nodes that a change may
    // remove.
    return autoscaler_.Observe(now.AfterAllWaits());
  }

  std::vector<Disruption> DisruptionsUnderWay() override {
    const Snapshot& snapshot = inputs_.snapshot;
    std::vector<Disruption> deletions;
    for (const NodeId node : snapshot.nodes()) {
      if (!IsBeingDrained(snapshot.dictionary(), snapshot.node(node))) continue;
      deletions.push_back(DeletionOf(node, "it is already being deleted", options_));
      deletions.back().policy.delay = {};
    }
    return deletions;
  }

  std::vector<ScaleUpRequest> Provision(Present now) override {
    if (own_pod_.IsDown()) {
      timed_.reset();  // Its timers and back-offs start afresh when it runs again.
      return {};
    }
    if (now.waits_are_over) return untimed_.Provision(now);
    if (!timed_) timed_.emplace(inputs_, autoscaler_, now.time);
    return timed_->Provision(now.time);
  }

  std::vector<Disruption> Disrupt(Present now) override {
    inputs_.snapshot.notes().AddFrom(scale_down_notes_);
    if (timed_) return timed_->Disrupt(now.time);
    if (!now.waits_are_over || own_pod_.IsDown()) return {};
    if (std::string text = BelowMinimumText(autoscaler_, now, {}); !text.empty())
      inputs_.snapshot.notes().Warn(std::move(text));
    return untimed_.Disrupt(now);
  }

  bool Confirm(const Disruption& disruption, Present now) override {
    return !own_pod_.IsDown() && untimed_.Confirm(disruption.nodes.front(), now);
  }
  void EndDisruptions() override { untimed_.EndDisruptions(); }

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

  void StoreMemory() override { autoscaler_.StoreMemory(); }

  std::vector<ScaleUpInfo> ExplainPods(Present now, std::span<const PodId> pods) override {
    PassOnStatus(now.time);
    std::vector<ScaleUpInfo> infos = plimsoll::ExplainPods(autoscaler_, now, pods);
    if (!own_pod_.IsDown()) return infos;
    // A pod that no new node would fit keeps that reason, which outlasts this one.
    const auto fits = [](const PoolVerdict& verdict) { return verdict.status.empty(); };
    for (ScaleUpInfo& info : infos) {
      if (std::ranges::any_of(info.pools, fits))
        info = {.ignored = "gets no new node, because the autoscaler's own pod is not running"};
    }
    return infos;
  }
  ScaleDownInfo ExplainNodes(Present now, std::span<const NodeId> nodes) override {
    PassOnStatus(now.time);
    own_pod_.IsDown();  // The verdicts hold once it runs again, so a warning is enough.
    return plimsoll::ExplainNodes(autoscaler_, now, nodes);
  }
  std::vector<ScaleUpRequest> ExplainLoop(Present now, results::ExplainScaleUp* explanation,
                                          bool names_pods) override {
    PassOnStatus(now.time);
    if (own_pod_.IsDown()) {
      if (explanation != nullptr) explanation->set_remark("The autoscaler is not running.");
      return {};
    }

    if (explanation == nullptr) return autoscaler_.ScaleUp(now, {.variant = explained_variant_});
    NextLoop loop = ReportNextLoop(autoscaler_, now);
    explained_variant_ = loop.variant;
    DescribeLoop(inputs_.snapshot, loop.report, names_pods, *explanation);
    const std::string remark =
        explanation->remark() + " " + BelowMinimumText(autoscaler_, now, loop.requests);
    explanation->set_remark(std::string(Trim(remark)));
    return std::move(loop.requests);
  }
  std::vector<StatusCheck> Verify(Present now) override { return VerifyGroups(autoscaler_, now); }

 private:
  void PassOnStatus(Time now) {
    if (!std::exchange(has_passed_on_status_, true))
      WarnOfOwnStatus(inputs_.snapshot, options_.own_status, now);
  }

  NodeAutoscalerInputs inputs_;
  AutoscalerOptions options_;
  StaticAutoscaler autoscaler_;
  OwnPod own_pod_{inputs_.snapshot, kAutoscalerProgram};
  UntimedLoops untimed_{autoscaler_};
  bool has_passed_on_status_ = false;
  std::optional<TimedLoops> timed_;    // Set only in a simulation, while its pod runs.
  std::size_t explained_variant_ = 0;  // The loops after an explained one keep to its templates.
  Notes scale_down_notes_;             // Reported only if the command runs scale-down.
};

}  // namespace

NodeAutoscalerPlugin ClusterAutoscalerPlugin(AutoscalerOptions options,
                                             ClusterAutoscalerPlugins plugins, Time now) {
  const auto shared = std::make_shared<const AutoscalerOptions>(std::move(options));
  return {
      .find_pools =
          [shared](Cluster& cluster) {
            DiscoverNodeGroups(cluster, shared->node_groups, shared->reported_groups);
          },
      .make =
          [shared, plugins = std::move(plugins)](const NodeAutoscalerInputs& inputs) {
            return std::make_unique<ClusterAutoscaler>(inputs, *shared, plugins);
          },
      .audit = [shared, now](Snapshot& snapshot) { AuditGroups(snapshot, *shared, now); },
  };
}

}  // namespace plimsoll
