#pragma once

#include <limits>
#include <vector>

#include <plimsoll/engine/planning/optimizer/parcels.h>
#include <plimsoll/engine/planning/packing/problem.h>

namespace plimsoll {

struct PlannedNode {
  SlotId slot;
  PodList pods;
};
using Layout = std::vector<PlannedNode>;

// Parcels and slots as a packing problem, and its answers as nodes again.
class Formulation {
 public:
  struct Limits {
    // Whether a node may hold only `maxSkew` pods of a spread over hostnames. That always meets the
    // constraint, but need not be the cheapest way.
    bool caps_spread = false;
    // Dearer nodes are only for parcels that fit no other.
    double highest_price = std::numeric_limits<double>::infinity();
  };

  // `market` and `parcels` outlive it.
  Formulation(const Snapshot& snapshot, const Market& market, const Demand& demand,
              std::span<const Parcel> parcels, Limits limits);

  const packing::Problem& problem() const { return problem_; }
  // A node that may be in several zones goes where there is least so far.
  Layout LayoutOf(const packing::Packing& packing) const;

 private:
  void MakeItems(const Snapshot& snapshot, const Demand& demand, std::span<const Parcel> parcels,
                 bool caps_spread);
  void MakeBins(double highest_price);
  void AddFoes(const Demand& demand);
  void AddCliques();
  std::size_t AddDimension(std::int64_t room);

  const Market& market_;
  packing::Problem problem_;
  IdVector<packing::ItemId, std::vector<const Parcel*>> parcels_;
  IdVector<packing::BinId, std::vector<SlotId>> slots_;  // Those that no item tells apart.
  std::size_t resource_count_;                           // The first dimensions.
  std::vector<std::int64_t> further_room_;               // Of the others, in every bin.
};

}  // namespace plimsoll
