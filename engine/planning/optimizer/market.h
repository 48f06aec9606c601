#pragma once

#include <vector>

#include <plimsoll/cluster/prices.h>
#include <plimsoll/engine/planning/optimizer/pools.h>
#include <plimsoll/engine/planning/packing/problem.h>
#include <plimsoll/engine/timeline/planner.h>

namespace plimsoll {

using OfferId = packing::GroupId;
using SlotId = Id<struct SlotTag>;
using SlotSet = IdSet<SlotId>;

// A node group that could be made.
struct Offer {
  const InstanceType* type = nullptr;
  const Pool* pool = nullptr;
  bool spot = false;
  Price price;
  Node node;  // In no zone.
};

// An offer in one zone.
struct Slot {
  OfferId offer;
  std::size_t zone = 0;
  Node node;                 // Less the headroom.
  std::vector<Pod> daemons;  // Bound, but to no node.
  Amounts room;              // What those leave.
};

// All the nodes that are to be had.
struct Market {
  IdVector<OfferId, Offer> offers;
  IdVector<SlotId, Slot> slots;  // The cheapest first.
  std::size_t zone_count = 1;
  // The largest DaemonSet of each offer that its DaemonSets alone overfill.
  std::map<OfferId, std::string> crowded_out;

  // Adds a nameless node with its daemons. Call it inside a trial.
  NodeId Open(Snapshot& snapshot, SlotId slot) const;
};

// Each type in each pool, on demand and as spot; but none that no pod can tell from one that is
// as large and as cheap. `pools` outlive the result.
IdVector<OfferId, Offer> MakeOffers(Snapshot& snapshot, std::span<const InstanceType* const> types,
                                    std::span<const Pool> pools, const LabelUse& use,
                                    const Rates& rates);

// Boots each offer in each zone, in a trial, to see what its DaemonSets take.
Market MakeMarket(Planner& planner, IdVector<OfferId, Offer> offers,
                  std::span<const LabelSet> zones, double headroom);

}  // namespace plimsoll
