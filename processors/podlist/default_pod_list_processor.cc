#include <plimsoll/processors/podlist/clear_tpu_requests.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>
#include <plimsoll/processors/podlist/default_pod_list_processor.h>
#include <plimsoll/processors/podlist/filter_out_daemon_set.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

// Follows cluster-autoscaler/core/podlistprocessor/pod_list_processor.go.

namespace plimsoll {

CombinedPodListProcessor DefaultPodListProcessor(Snapshot& snapshot, PredicateChecker& checker,
                                                 Priority expendable_cutoff, bool ignores_env,
                                                 Random* random) {
  CombinedPodListProcessor chain;
  chain.Add(std::make_unique<ClearTPURequests>());
  chain.Add(std::make_unique<FilterOutExpendable>(expendable_cutoff));
  chain.Add(std::make_unique<CurrentlyDrainedNodes>());
  chain.Add(std::make_unique<FilterOutSchedulable>(snapshot, checker, ignores_env, random));
  chain.Add(std::make_unique<FilterOutDaemonSet>());
  return chain;
}

}  // namespace plimsoll
