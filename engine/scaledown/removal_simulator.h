#pragma once

#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/autoscaler_rules.h>
#include <plimsoll/predicates/misfit.h>
#include <plimsoll/predicates/node_search.h>
#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {

// A pod that no other node would take, and one that gets furthest through the filters, if any.
struct Homeless {
  PodId pod;
  NodeId nearest;
  Misfit misfit;
};

// Would a node's pods fit on the others? As in the autoscaler, each takes the next node that passes
// the filters: there is no scoring and no preemption.
class RemovalSimulator {
 public:
  // The arguments outlive it.
  RemovalSimulator(Snapshot& snapshot, PredicateChecker& checker, const AutoscalerRules& rules);

  // Moves `pods` off the node, which takes none from then on; or else changes nothing and returns
  // false. An enclosing trial undoes it all.
  bool Vacate(NodeId node, PodList pods);

  // Those of `pods` that would find no place. It changes nothing.
  std::vector<Homeless> FindHomeless(NodeId node, PodList pods);

 private:
  void TakeOff(NodeId node, PodList& pods);
  bool Place(PodId pod, NodeSearch& search);

  Snapshot& snapshot_;
  PredicateChecker& checker_;
  const AutoscalerRules& rules_;
  NodeSet destinations_;
  NodeSearch search_{destinations_};
};

}  // namespace plimsoll
