#pragma once

#include <functional>
#include <memory>
#include <span>

#include <plimsoll/config/autoscaler_rules.h>
#include <plimsoll/engine/scaleup/node_template.h>
#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {

struct Estimate {
  int node_count = 0;
  PodList pods;  // Those that the nodes would take.
};

// Says how many new nodes of one group some pods need.
class Estimator {
 public:
  virtual ~Estimator() = default;

  // `pods` are equivalence groups whose first pod fits the template. It may add up to `node_limit`
  // nodes, and leaves the snapshot as it was.
  virtual Estimate EstimateNodes(std::span<const PodList* const> pods,
                                 const NodeTemplate& node_template, int node_limit) = 0;
};

using EstimatorFactory =
    std::function<std::unique_ptr<Estimator>(Snapshot&, PredicateChecker&, const AutoscalerRules&)>;

// The autoscaler's own: the largest pods first, each onto a node already added if it fits one.
std::unique_ptr<Estimator> MakeBinpackingEstimator(Snapshot& snapshot, PredicateChecker& checker,
                                                   const AutoscalerRules& rules);

// The size of a pod, to the estimator's order and to least-waste.
inline CpuAndMemory SizeOfPod(const Shape& shape, const AutoscalerRules& rules) {
  return rules.sizes_pods_by_whole_request ? CpuAndMemoryOf(shape.requests)
                                           : shape.container_requests;
}

}  // namespace plimsoll
