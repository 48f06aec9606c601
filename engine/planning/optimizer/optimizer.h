#pragma once

#include <plimsoll/engine/planning/optimizer/proof.h>

namespace plimsoll {

struct Design {
  Proof proof;
  double lower_bound = 0;  // For the pods that `proof` places.
  int most_groups = 0;
};

// The cheapest nodes that it finds for the demand. Throws InputError if the question allows fewer
// groups than the pods need.
Design DesignCluster(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                     const Demand& demand, const OptimizeQuestion& question,
                     const std::stop_token& stop);

}  // namespace plimsoll
