#pragma once

#include <plimsoll/config/options.h>
#include <plimsoll/processors/podlist/combined_pod_list_processor.h>
#include <plimsoll/processors/podlist/filter_out_schedulable.h>

namespace plimsoll {

// The autoscaler's five processors, in its order. `checker` outlives the result.
CombinedPodListProcessor DefaultPodListProcessor(PredicateChecker& checker, NodeFilter node_filter,
                                                 const AutoscalerOptions& options = {});

}  // namespace plimsoll
