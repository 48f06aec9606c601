#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/engine/controllers/budgets.h>
#include <plimsoll/engine/deschedule/default_evictor.h>
#include <plimsoll/engine/deschedule/node_fit.h>
#include <plimsoll/engine/deschedule/pod_facts.h>
#include <plimsoll/engine/deschedule/policy.h>
#include <plimsoll/engine/deschedule/report.h>

namespace plimsoll::deschedule {

class Scope;

// One pass over a policy's plugins, and what they see of the cluster. An evicted pod is as good as
// terminating: it keeps its place and its resources, and nothing replaces it within the cycle.
class Cycle {
 public:
  Cycle(Snapshot& snapshot, const Policy& policy, FactFinder& facts, Time now,
        bool wants_conflicts);

  // It changes the statuses of disruption budgets, and so belongs in a Trial.
  DescheduleReport Run() &&;

  // The rest is for the plugin that is running.

  const Snapshot& snapshot() const { return snapshot_; }
  const Dictionary& dictionary() const { return snapshot_.dictionary(); }
  Census& census() { return snapshot_.census(); }
  FactFinder& facts() { return facts_; }
  NodeFit& fit() { return fit_; }
  Time now() const { return now_; }

  // Those that are ready, and that the policy selects.
  const NodeSet& nodes() const { return nodes_; }
  // The node that the pod is on, or finished on. May be none.
  NodeId NodeOf(PodId id) const;
  // These two are of `nodes()`. The live pods come node by node.
  PodList LivePods(const Scope& scope) const;
  PodList FinishedPods(const Scope& scope) const;
  PodList AllPods(const Scope& scope) const;

  // The verdicts of the profile's DefaultEvictor.
  bool PassesFilter(PodId pod) { return !IsEvicted(pod) && evictor_->Filter(pod); }
  bool PassesPreEvictionFilter(PodId pod) { return evictor_->PreEvictionFilter(pod, NodeOf(pod)); }
  bool IsEvictable(PodId pod) { return PassesFilter(pod) && PassesPreEvictionFilter(pod); }
  bool IsHeldByBudget(PodId pod) { return !budgets_.Objection(pod).empty(); }

  // Fails if a limit has been reached, or if the pod's disruption budget refuses.
  bool Evict(PodId pod, std::string reason);
  bool IsEvicted(PodId pod) const { return evicted_.Contains(pod); }

  // Each takes what follows the plugin's name in a sentence.
  void Remark(std::string_view predicate);
  void Warn(std::string_view predicate);

  bool wants_conflicts() const { return wants_conflicts_; }
  void Report(DescheduleReport::Conflicts conflicts);

 private:
  bool IsAtLimit(std::string_view setting, std::optional<std::int64_t> most, std::int64_t count);

  Snapshot& snapshot_;
  const Policy& policy_;
  FactFinder& facts_;
  Time now_;
  bool wants_conflicts_;
  NodeFit fit_;
  Budgets budgets_;
  NodeSet nodes_;

  const Step* step_ = nullptr;
  std::optional<DefaultEvictor> evictor_;

  IdSet<PodId> evicted_;
  IdSet<PodId> blocked_;
  IdVector<NodeId, std::int64_t> evictions_by_node_;
  absl::flat_hash_map<Symbol, std::int64_t> evictions_by_namespace_;
  std::vector<std::string_view> limits_reached_;
  DescheduleReport report_;
};

}  // namespace plimsoll::deschedule
