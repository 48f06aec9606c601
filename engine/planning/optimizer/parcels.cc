#include <algorithm>
#include <map>

#include <plimsoll/engine/planning/optimizer/parcels.h>

namespace plimsoll {
namespace {

// Whether a required term bears on more than which pods share a node.
bool NeedsRehearsal(const Term& term) {
  return term.role == Term::Role::kAffinity ||
         (term.role == Term::Role::kAntiAffinity && term.topology_key != symbols::kHostname);
}

bool NeedsRehearsal(Snapshot& snapshot, PodId pod) {
  const Shape& shape = snapshot.shape(pod);
  const auto is_wide = [](const SpreadConstraint& each) {
    return each.required && each.topology_key != symbols::kHostname;
  };
  return std::ranges::any_of(shape.spread, is_wide) ||
         std::ranges::any_of(shape.terms, [](const Term& term) { return NeedsRehearsal(term); }) ||
         std::ranges::any_of(
             snapshot.census().TermsMatching(snapshot.pod(pod).cohort),
             [&](TermId term) { return NeedsRehearsal(snapshot.dictionary()[term]); });
}

SlotSet SlotsThat(const SlotSet& slots, auto passes) {
  SlotSet kept;
  for (const SlotId slot : slots) {
    if (passes(slot)) kept.Insert(slot);
  }
  return kept;
}

class Rehearsal {
 public:
  Rehearsal(Snapshot& snapshot, Scheduler& scheduler, const Market& market, const Demand& demand)
      : trial_(snapshot),
        snapshot_(snapshot),
        scheduler_(scheduler),
        market_(market),
        demand_(demand),
        first_sample_(snapshot.cluster().nodes.size()) {
    for (const SlotId slot : market.slots.ids()) market.Open(snapshot, slot);
  }

  // Returns whether the pod has found a place. It tries the zones from `first_zone` on.
  bool Place(PodId pod, std::size_t first_zone) {
    const PodFit& fit = scheduler_.FrameworkOf(pod).checker().FitOf(pod);
    const SlotSet fitting = SlotsThat(demand_.Of(pod).slots, [&](SlotId slot) {
      return fit.Fits(NodeId(first_sample_ + slot.index()));
    });
    for (std::size_t step = 0; step < market_.zone_count; ++step) {
      const std::size_t zone = (first_zone + step) % market_.zone_count;
      SlotSet slots =
          SlotsThat(fitting, [&](SlotId slot) { return market_.slots[slot].zone == zone; });
      if (slots.empty()) continue;
      const NodeId node =
          snapshot_.AddNode(Boundless(snapshot_.dictionary(), market_.slots[*slots.begin()].node));
      parcels_[node] = {{pod}, std::move(slots)};
      scheduler_.Start(pod, node, {});
      return true;
    }
    return JoinOthers(pod, fit);
  }

  void AppendParcels(std::vector<Parcel>& parcels) const {
    for (const auto& [node, parcel] : parcels_) parcels.push_back(parcel);
  }

 private:
  // Of the parcels that will have it, the smallest.
  bool JoinOthers(PodId pod, const PodFit& fit) {
    std::vector<NodeId> hosts;
    for (const auto& [node, parcel] : parcels_) {
      if (fit.KeepShifting(WordOf(node), fit.KeepNarrowing(WordOf(node), BitOf(node))) != 0)
        hosts.push_back(node);
    }
    std::ranges::stable_sort(hosts, {}, [&](NodeId node) { return snapshot_.PodsOn(node).size(); });
    for (const NodeId node : hosts) {
      Parcel& parcel = parcels_[node];
      SlotSet slots = SlotsThat(parcel.slots, [&](SlotId slot) {
        return demand_.Of(pod).slots.Contains(slot) &&
               std::ranges::all_of(market_.slots[slot].room, [&](Amount room) {
                 return snapshot_.columns().Requested(node, room.resource) +
                            AmountOf(snapshot_.shape(pod).requests, room.resource) <=
                        room.value;
               });
      });
      if (slots.empty()) continue;
      parcel.slots = std::move(slots);
      parcel.pods.push_back(pod);
      scheduler_.Start(pod, node, {});
      return true;
    }
    return false;
  }

  Snapshot::Trial trial_;
  Snapshot& snapshot_;
  Scheduler& scheduler_;
  const Market& market_;
  const Demand& demand_;
  std::size_t first_sample_;  // An empty node of each slot, which stays empty.
  std::map<NodeId, Parcel> parcels_;
};

std::size_t CountZones(const Market& market, const SlotSet& slots) {
  std::set<std::size_t> zones;
  for (const SlotId slot : slots) zones.insert(market.slots[slot].zone);
  return zones.size();
}

}  // namespace

std::vector<Parcel> LoosePods(const Demand& demand, const PodList& pods) {
  std::vector<Parcel> parcels;
  parcels.reserve(pods.size());
  for (const PodId pod : pods) parcels.push_back({{pod}, demand.Of(pod).slots});
  return parcels;
}

Consignment MakeParcels(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                        const Demand& demand, bool evens_zones) {
  // Those with the least choice go first.
  std::multimap<std::size_t, const Breed*> rehearsed;
  PodList loose;
  for (const Breed& breed : demand.breeds) {
    if (evens_zones || NeedsRehearsal(snapshot, breed.pods.front())) {
      rehearsed.emplace(CountZones(market, breed.slots), &breed);
    } else {
      loose.insert(loose.end(), breed.pods.begin(), breed.pods.end());
    }
  }
  PodList waiting;
  for (const auto& [zone_count, breed] : rehearsed)
    waiting.insert(waiting.end(), breed->pods.begin(), breed->pods.end());

  Consignment consignment{.parcels = LoosePods(demand, loose)};
  Rehearsal rehearsal(snapshot, scheduler, market, demand);
  const auto places = [&](PodId pod) {
    if (!rehearsal.Place(pod, evens_zones ? consignment.order.size() : 0)) return false;
    consignment.order.push_back(pod);
    return true;
  };
  while (std::erase_if(waiting, places) > 0) {
  }
  rehearsal.AppendParcels(consignment.parcels);
  for (const PodList* pods : {&loose, &waiting})
    consignment.order.insert(consignment.order.end(), pods->begin(), pods->end());
  return consignment;
}

}  // namespace plimsoll
