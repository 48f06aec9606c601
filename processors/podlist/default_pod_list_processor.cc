#include <plimsoll/processors/podlist/clear_tpu_requests.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>
#include <plimsoll/processors/podlist/default_pod_list_processor.h>
#include <plimsoll/processors/podlist/filter_out_daemon_set.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

namespace plimsoll {

CombinedPodListProcessor DefaultPodListProcessor(PredicateChecker& checker, NodeFilter node_filter,
                                                 const AutoscalerOptions& options) {
  CombinedPodListProcessor chain;
  chain.Add(std::make_unique<ClearTPURequests>());
  chain.Add(std::make_unique<FilterOutExpendable>(options.expendable_pods_priority_cutoff));
  chain.Add(std::make_unique<CurrentlyDrainedNodes>());
  chain.Add(std::make_unique<FilterOutSchedulable>(checker, std::move(node_filter), options.rules));
  chain.Add(std::make_unique<FilterOutDaemonSet>());
  return chain;
}

}  // namespace plimsoll
