#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include <plimsoll/engine/autoscaling/node_autoscaler.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/planner.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/orchestrator.h>
#include <plimsoll/engine/cluster_autoscaler/template_provider.h>
#include <plimsoll/engine/cluster_autoscaler/working_copy.h>
#include <plimsoll/processors/podlist/combined_pod_list_processor.h>

namespace plimsoll {

// Makes the decisions of one Cluster Autoscaler loop, and remembers templates from earlier loops.
// The code in loops/ decides when loops run, and keeps the timers between them.
class StaticAutoscaler {
 public:
  // `options` and the inputs must outlive this object. Throws InputError.
  StaticAutoscaler(const NodeAutoscalerInputs& inputs, const AutoscalerOptions& options,
                   const ClusterAutoscalerPlugins& plugins);

  Snapshot& snapshot() { return snapshot_; }
  const AutoscalerOptions& options() const { return options_; }
  ClusterState StateAt(Present now) { return ClusterStateOf(snapshot_, inspector_, options_, now); }

  // Makes and remembers the templates, as a loop would, and does nothing more.
  Templates Observe(Present now);
  // If a group's members differ, any of them may become its template. A variant is one choice of
  // member for every group. Returns how many variants it takes to try each kind of member.
  std::size_t CountTemplateVariants(Present now);
  Time TrustedAsTemplateFrom(NodeId node) {
    return template_provider_.TrustedFrom(snapshot_.node(node));
  }
  // Stores the remembered templates of empty groups in those groups, so that a saved cluster has
  // them.
  void StoreMemory() { template_provider_.StoreMemory(); }

  struct LoopOptions {
    std::size_t variant = 0;
    // If null, the autoscaler knows which groups cannot boot, as if it had already backed off from
    // them.
    CanBoot can_boot;
    LoopReport* report = nullptr;
    // If true, a loop that adds no node restores the random state, so skipping it changes nothing.
    bool may_be_skipped = false;
  };
  // Returns false only if no variant's loop would add a node for a pending pod. It spares a plan
  // whole loops for pods that can never run.
  bool MayScaleUp(Present now);
  // The scale-up part of one loop. It leaves the snapshot as it was.
  std::vector<ScaleUpRequest> ScaleUp(Present now, const LoopOptions& loop);
  // For each of `pods`, considered on its own, returns its best verdict in each group over all
  // variants.
  std::vector<std::vector<PoolVerdict>> BestVerdicts(Present now, std::span<const PodId> pods);
  // Whether --enforce-node-group-min-size would add a node.
  bool CanGrowToMinimums(Present now);

  // Calls `work` inside a trial in which the snapshot is the cluster as scale-down sees it.
  void ViewForScaleDown(Present now, const std::function<void(const ScaleDownView&)>& work);
  // Returns the nodes that a loop finds unneeded, in the order in which it would remove them.
  // `shortlist`, unless null, may drop and reorder the candidates, and returns how many to find.
  std::vector<Unneeded> FindUnneeded(
      Present now, const std::function<std::size_t(std::vector<NodeId>&)>& shortlist = nullptr);
  // Whether the node can be removed now. It assumes that the cluster has no upcoming nodes.
  bool MayRemove(NodeId node, Present now);
  // A loop that runs between the tainting of `node` and its drain counts the node's pods as load on
  // whichever nodes it finds for them. Returns those of them that are then not underutilised.
  std::vector<NodeId> BusyDuringDrainOf(NodeId node, Present now);

 private:
  std::vector<Increase> Decide(Present now, const ClusterState& state, const Templates& templates,
                               const LoopOptions& loop);
  PodList PodsThatNeedNodes(Present now, LoopReport* report);
  void AdaptForScaleDown(Present now);
  // `drained` are copies of the pods on nodes that are being drained.
  ScaleDownView AddPendingPods(Present now, const PodList& drained = {});
  bool AreTooNew(const PodList& pods, Present now) const;
  void NameOriginals(LoopReport& report) const;

  Snapshot& snapshot_;
  const Cloud& cloud_;
  CanBoot can_boot_;
  const AutoscalerOptions& options_;
  std::stop_token stop_;
  std::uint64_t seed_;
  Remembered<Random> random_;
  PredicateChecker checker_;
  NodeInspector inspector_;
  TemplateProvider template_provider_;
  WorkingCopy working_copy_;
  CombinedPodListProcessor pod_list_processor_;
  Orchestrator orchestrator_;
  DrainRuleRegistry drain_rules_;
  CandidateOrder scale_down_order_;
  bool has_own_processors_;
};

// The autoscaler stops looking for unneeded nodes once it has as many as it can remove during one
// --scale-down-unneeded-time.
std::size_t MostUnneeded(const AutoscalerOptions& options);

}  // namespace plimsoll
