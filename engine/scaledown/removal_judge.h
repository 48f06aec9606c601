#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <plimsoll/engine/scaledown/budget_tracker.h>
#include <plimsoll/engine/scaledown/drain_rule.h>
#include <plimsoll/engine/scaledown/minimums.h>
#include <plimsoll/engine/scaledown/removal_simulator.h>
#include <plimsoll/engine/scaledown/utilization.h>
#include <plimsoll/engine/scaleup/node_health.h>

namespace plimsoll {

inline constexpr Symbol kScaleDownDisabled =
    symbols::Of("cluster-autoscaler.kubernetes.io/scale-down-disabled");

// The cluster as scale-down sees it, for as long as the trial lasts that made it so.
struct ScaleDownView {
  Snapshot& snapshot;
  PredicateChecker& checker;
  NodeInspector& inspector;
  const DrainRuleRegistry& rules;
  const CandidateOrder& order;
  Time now;
};

// One thing that keeps a node.
struct Blocker {
  std::string_view reason;  // From reasons.h, or from a DrainRule.
  PodId pod;                // None where the node itself is in the way.
  // For stays::kNoPlace, as in Homeless.
  NodeId nearest;
  Misfit misfit;
};

// A node that could go, after those before it.
struct Unneeded {
  NodeId node;
  bool is_empty = false;  // No pod has to move.
  bool is_risky = false;  // Its drain will have to wait for a disruption budget.
};

// The autoscaler's verdict on nodes, one alone or several together. Nothing that it tries lasts.
class RemovalJudge {
 public:
  // The arguments outlive it. It does not follow later changes to nodes, budgets or options.
  RemovalJudge(const ScaleDownView& view, const AutoscalerOptions& options);
  RemovalJudge(const RemovalJudge&) = delete;
  RemovalJudge& operator=(const RemovalJudge&) = delete;

  // All that keeps the node, were it the only one to go. The autoscaler stops at the first.
  std::vector<Blocker> BlockersOf(NodeId node);

  // The nodes that nothing about the node itself keeps, those with no pod to move first.
  std::vector<NodeId> Candidates();

  // One loop's simulation: the first `most` of `candidates` whose pods can move, when those of the
  // nodes before them already have, and have used up disruption budgets.
  std::vector<Unneeded> FindUnneeded(std::span<const NodeId> candidates, std::size_t most);

  // Those of `candidates` that can go one after another, as budgets recover in between, and as far
  // as the minimums allow.
  std::vector<NodeId> FindRemovable(std::span<const NodeId> candidates);

  const Minimums& minimums() const { return minimums_; }
  BudgetTracker& budgets() { return budgets_; }

 private:
  void AddOwnBlockers(NodeId node, std::vector<Blocker>& blockers);
  // Whether the pod would have to move, as a blocking one would.
  bool AddBlockersOf(PodId pod, std::vector<Blocker>& blockers);
  // Returns the pods that would have to move, blocking ones among them.
  PodList AddPodsBlockers(NodeId node, std::vector<Blocker>& blockers);

  ScaleDownView view_;
  const AutoscalerOptions& options_;
  BudgetTracker budgets_;
  Minimums minimums_;
  RemovalSimulator simulator_;
};

}  // namespace plimsoll
