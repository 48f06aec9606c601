#pragma once

#include <functional>
#include <span>
#include <vector>

#include <plimsoll/engine/scaledown/removal_judge.h>
#include <plimsoll/engine/scaleup/orchestrator.h>
#include <plimsoll/engine/scaleup/template_provider.h>
#include <plimsoll/engine/scaleup/working_copy.h>
#include <plimsoll/processors/podlist/combined_pod_list_processor.h>

namespace plimsoll {

// The Cluster Autoscaler, with all that it remembers from loop to loop.
class Autoscaler {
 public:
  // The snapshot, the cloud and the options outlive it. Throws InputError.
  Autoscaler(Snapshot& snapshot, Cloud& cloud, const Options& options,
             GroupPriorities priorities = {}, const Plugins& plugins = {});

  // One loop of scale-up. Its only lasting effect on the snapshot is what it asks of the cloud,
  // which it also returns. `report` may be null.
  std::vector<Increase> RunOnce(Time now, LoopReport* report = nullptr);

  // Makes and remembers the templates, as a loop would, and does nothing more.
  Templates Observe(Time now);

  // Where a group's members differ, any of them may be its template. There are this many ways to
  // choose that between them try each; the loops use the first, unless told otherwise.
  std::size_t CountTemplateVariants(Time now);
  void UseTemplateVariant(std::size_t variant) { variant_ = variant; }

  // For each of `pods`, alone: its best prospect in each group, over all variants.
  std::vector<std::vector<Prospect>> Assess(Time now, std::span<const PodId> pods);

  // With too many unready nodes it does nothing at all.
  bool IsClusterHealthy(Time now) { return Survey(snapshot_, inspector_, options_, now).healthy; }

  // Calls `work` inside a trial in which the snapshot is the cluster as scale-down sees it.
  void ViewForScaleDown(Time now, const std::function<void(const ScaleDownView&)>& work);

  // The nodes that a loop finds unneeded, in the order in which it would remove them.
  // `shortlist`, unless null, may drop and reorder the candidates, and says how many to find.
  std::vector<Unneeded> FindUnneeded(
      Time now, const std::function<std::size_t(std::vector<NodeId>&)>& shortlist = nullptr);

  // Whether the node can go as things stand now, in a cluster where none is on its way.
  bool MayRemove(NodeId node, Time now);

  // Writes what it remembers of empty groups into them, so that a saved cluster has it.
  void StoreMemory() { template_provider_.StoreMemory(); }

  // The present trial will take back what it learns from now on.
  void JournalMemory() {
    snapshot_.RestoreOnRevert(random_);
    template_provider_.JournalMemory();
  }

 private:
  std::vector<Increase> Decide(Time now, const ClusterState& state, const Templates& templates,
                               LoopReport* report);
  PodList PodsThatNeedNodes(Time now, LoopReport* report);
  ScaleDownView SeatPendingPods(Time now);
  bool AreTooNew(const PodList& pods, Time now) const;
  void NameOriginals(LoopReport& report) const;

  Snapshot& snapshot_;
  Cloud& cloud_;
  const AutoscalerOptions& options_;
  std::stop_token stop_;
  GroupPriorities priorities_;
  Random random_;
  PredicateChecker checker_;
  NodeInspector inspector_;
  TemplateProvider template_provider_;
  WorkingCopy working_copy_;
  CombinedPodListProcessor pod_list_processor_;
  Orchestrator orchestrator_;
  DrainRuleRegistry drain_rules_;
  CandidateOrder scale_down_order_;
  std::size_t variant_ = 0;
};

}  // namespace plimsoll
