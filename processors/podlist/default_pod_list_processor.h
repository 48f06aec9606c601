#pragma once

#include <plimsoll/processors/podlist/combined_pod_list_processor.h>
#include <plimsoll/processors/podlist/filter_out_schedulable.h>

namespace plimsoll {

// The autoscaler's five processors, in its order. `checker` and `random` outlive the result.
CombinedPodListProcessor DefaultPodListProcessor(Snapshot& snapshot, PredicateChecker& checker,
                                                 Priority expendable_cutoff, bool ignores_env,
                                                 Random* random = nullptr);

}  // namespace plimsoll
