#pragma once

#include <functional>

#include <plimsoll/config/autoscaler_rules.h>
#include <plimsoll/predicates/predicate_checker.h>
#include <plimsoll/processors/podlist/pod_list_processor.h>

namespace plimsoll {

// Whether a node may be given pods. Null stands for all of them.
using NodeFilter = std::function<bool(const Snapshot&, NodeId)>;

// Puts each pod that fits a node, present or upcoming, on the first that it fits, and drops it from
// the list: it needs no more nodes.
class FilterOutSchedulable final : public PodListProcessor {
 public:
  FilterOutSchedulable(PredicateChecker& checker, NodeFilter node_filter,
                       const AutoscalerRules& rules = {})
      : checker_(checker), node_filter_(std::move(node_filter)), rules_(rules) {}

  std::string_view name() const override { return "FilterOutSchedulable"; }
  void Process(Snapshot& snapshot, PodList& pending) override;

 private:
  // The real node that a pod was given in some loop. It tries that first in the next.
  struct Hint {
    NodeId node;
    int loop = 0;
  };

  NodeSet EligibleNodes(const Snapshot& snapshot) const;
  NodeId HintFor(PodId pod) const {
    return hints_.Has(pod) && hints_[pod].loop == loop_ - 1 ? hints_[pod].node : NodeId();
  }

  PredicateChecker& checker_;
  NodeFilter node_filter_;
  AutoscalerRules rules_;
  IdVector<PodId, Hint> hints_;
  int loop_ = 0;
};

}  // namespace plimsoll
