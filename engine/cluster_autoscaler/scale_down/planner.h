#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <plimsoll/engine/autoscaling/node_health.h>
#include <plimsoll/engine/autoscaling/scale_down_info.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/budget_tracker.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/drain_rule.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/minimums.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/removal_simulator.h>

namespace plimsoll {

inline constexpr Symbol kScaleDownDisabled =
    symbols::Of("cluster-autoscaler.kubernetes.io/scale-down-disabled");

// The cluster as scale-down sees it. The view is valid only within the trial that prepared it.
struct ScaleDownView {
  Snapshot& snapshot;
  PredicateChecker& checker;
  NodeInspector& inspector;
  const DrainRuleRegistry& rules;
  const CandidateOrder& order;
  Present now;
  std::uint64_t seed = 0;  // Decides the order of the candidates.
};

// A node that can be removed, given that the nodes found before it are removed too.
struct Unneeded {
  NodeId node;
  bool is_empty = false;  // No pod has to move.
  bool is_risky = false;  // Its drain will have to wait for a disruption budget.
  bool waits = false;     // It is not deleted until one of its pods has completed.
};

// Decides which nodes can be scaled down, singly or together. It leaves the snapshot unchanged.
class ScaleDownPlanner {
 public:
  // The arguments must outlive this object. It does not follow later changes to nodes, budgets or
  // options.
  ScaleDownPlanner(const ScaleDownView& view, const AutoscalerOptions& options);
  ScaleDownPlanner(const ScaleDownPlanner&) = delete;
  ScaleDownPlanner& operator=(const ScaleDownPlanner&) = delete;

  // Every reason that would keep the node if no other were removed. The real autoscaler reports
  // only the first.
  std::vector<UnremovableReason> ReasonsToKeep(NodeId node);

  // The nodes that pass the eligibility checks, such as utilisation. Empty nodes come first, and
  // the seed decides the order. A plugin may then reorder them.
  std::vector<NodeId> Candidates();

  // Simulates one loop, and returns the first `most` candidates whose pods can move. The pods of
  // earlier candidates stay where they moved to, and have used up their disruption budgets.
  std::vector<Unneeded> FindUnneeded(std::span<const NodeId> candidates, std::size_t most);

  // Returns the candidates that can be removed one after another, within the minimum sizes.
  // Disruption budgets recover between removals.
  std::vector<NodeId> FindRemovable(std::span<const NodeId> candidates);

  const Minimums& minimums() const { return minimums_; }
  BudgetTracker& budgets() { return budgets_; }

 private:
  void AddReasonsOfNode(NodeId node, std::vector<UnremovableReason>& reasons);
  // Returns whether the pod would have to move. A pod that blocks scale-down counts as moving.
  bool AddReasonsOfPod(PodId pod, std::vector<UnremovableReason>& reasons);
  // Returns the pods that would have to move, blocking ones among them.
  PodList AddReasonsOfPods(NodeId node, std::vector<UnremovableReason>& reasons);

  ScaleDownView view_;
  const AutoscalerOptions& options_;
  BudgetTracker budgets_;
  Minimums minimums_;
  RemovalSimulator simulator_;
};

}  // namespace plimsoll
