#pragma once

#include <optional>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/engine/deschedule/evictor_rules.h>
#include <plimsoll/engine/deschedule/node_fit.h>
#include <plimsoll/engine/deschedule/pod_facts.h>

namespace plimsoll::deschedule {

// Which pods a profile's plugins may evict. Good for one cycle; the arguments outlive it.
class DefaultEvictor {
 public:
  DefaultEvictor(const EvictorRules& rules, Snapshot& snapshot, FactFinder& facts, NodeFit& fit,
                 Time now);

  // What the pod is.
  bool Filter(PodId pod);
  // Where it is, and whether it has somewhere else to go.
  bool PreEvictionFilter(PodId pod, NodeId node);

 private:
  bool Protects(CohortId id);
  bool HasProtectedClaim(const Cohort& cohort) const;
  void CountReplicas();

  const EvictorRules& rules_;
  Snapshot& snapshot_;
  FactFinder& facts_;
  NodeFit& fit_;
  Time now_;
  NodeSet fit_nodes_;
  absl::flat_hash_map<Symbol, std::int64_t> replicas_;  // By the owner's uid.
  IdVector<CohortId, std::optional<bool>> protected_;
};

}  // namespace plimsoll::deschedule
