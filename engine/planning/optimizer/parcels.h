#pragma once

#include <vector>

#include <plimsoll/engine/planning/optimizer/demand.h>

namespace plimsoll {

// What is packed: a pod, or several that affinity ties to one node.
struct Parcel {
  PodList pods;
  SlotSet slots;
};

struct Consignment {
  std::vector<Parcel> parcels;
  PodList order;  // All the pods, in an order in which their constraints can be met.
};

// Each pod alone, wherever it may run: all that a lower bound may count on.
std::vector<Parcel> LoosePods(const Demand& demand, const PodList& pods);

// Settles what packing cannot: the zones of pods with spread or affinity across nodes, and who
// joins whom. The filters decide, as such pods go one by one onto nodes that never fill. With
// `evens_zones`, other workloads are dealt out to the zones too.
Consignment MakeParcels(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                        const Demand& demand, bool evens_zones);

}  // namespace plimsoll
