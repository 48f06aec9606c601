#pragma once

#include <map>
#include <string>

#include <plimsoll/engine/planning/optimizer/formulation.h>

namespace plimsoll {

// A layout that the scheduler's filters have passed, pod by pod.
struct Proof {
  Layout layout;
  PodList order;  // In which they passed.
  std::map<PodId, std::string> unplaced;
  std::map<PodId, std::string> unprotected;  // From the loss that it was to survive.
  double cost = 0;
};

inline bool SpreadsOverNodes(const Shape& shape) {
  return std::ranges::any_of(shape.spread, [](const SpreadConstraint& each) {
    return each.required && each.topology_key == symbols::kHostname;
  });
}

// Puts layouts to the test, and mends them. Nothing that it tries lasts.
class Prover {
 public:
  // The arguments outlive it.
  Prover(Snapshot& snapshot, Scheduler& scheduler, const Market& market, const Demand& demand,
         int most_groups)
      : snapshot_(snapshot),
        scheduler_(scheduler),
        market_(market),
        demand_(demand),
        most_groups_(most_groups) {}

  // A pod that does not fit its node goes to another, or to a new one.
  Proof Prove(Layout layout, const PodList& order);

  // Adds empty nodes, until the pods of any one node or zone fit the others.
  void AddSpares(Proof& proof, OptimizeQuestion::Survive survive);

 private:
  // A layout's nodes, in the snapshot.
  using Site = std::map<NodeId, SlotId>;

  Site Build(const Layout& layout);
  Proof PlaceAll(const Layout& layout, const PodList& order);
  bool Fits(PodId pod, NodeId node);
  // The one that the scheduler would score highest; none if the pod fits none.
  NodeId BestNode(PodId pod, const Site& site);
  // The first of `slots` of which a new node would take the pod; none if there is no such slot.
  NodeId OpenFor(PodId pod, std::span<const SlotId> slots, Site& site);
  std::vector<SlotId> SlotsWithinLimit(PodId pod, const Site& site) const;
  std::string WhyNowhere(PodId pod);
  // Returns the spares that it took.
  std::vector<SlotId> Lose(std::span<const NodeId> lost, Site site, bool is_outage,
                           bool largest_first, Proof& proof);

  Snapshot& snapshot_;
  Scheduler& scheduler_;
  const Market& market_;
  const Demand& demand_;
  int most_groups_;
};

}  // namespace plimsoll
