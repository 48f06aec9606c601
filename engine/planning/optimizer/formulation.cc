#include <algorithm>
#include <map>
#include <set>

#include <plimsoll/engine/planning/optimizer/formulation.h>

namespace plimsoll {

using packing::BinId;
using packing::ItemId;

Formulation::Formulation(const Snapshot& snapshot, const Market& market, const Demand& demand,
                         std::span<const Parcel> parcels, Limits limits)
    : market_(market), resource_count_(snapshot.dictionary().resource_count()) {
  MakeItems(snapshot, demand, parcels, limits.caps_spread);
  AddFoes(demand);
  AddCliques();
  MakeBins(limits.highest_price);
}

std::size_t Formulation::AddDimension(std::int64_t room) {
  further_room_.push_back(room);
  return resource_count_ + further_room_.size() - 1;
}

// Parcels that are alike in size, slots and foes are one item, whichever workloads they are of.
void Formulation::MakeItems(const Snapshot& snapshot, const Demand& demand,
                            std::span<const Parcel> parcels, bool caps_spread) {
  std::map<std::tuple<std::vector<packing::Load>, std::vector<Word>, std::set<BreedId>>, ItemId>
      items;
  std::map<std::pair<Symbol, SelectorId>, std::size_t> spreads;
  for (const Parcel& parcel : parcels) {
    std::map<std::size_t, std::int64_t> amounts;
    std::set<BreedId> quarrelsome;
    for (const PodId pod : parcel.pods) {
      for (const auto& [resource, value] : snapshot.shape(pod).requests)
        amounts[resource.index()] += value;
      if (!demand.Of(pod).foes.empty()) quarrelsome.insert(demand.breed_of[pod]);
      for (const SpreadConstraint& each : snapshot.shape(pod).spread) {
        if (!caps_spread || !each.required || each.topology_key != symbols::kHostname) continue;
        const auto [entry, is_new] =
            spreads.try_emplace({snapshot.cohort(pod).namespace_name, each.selector});
        if (is_new) entry->second = AddDimension(each.max_skew);
        amounts[entry->second] = 1;
      }
    }
    std::vector<packing::Load> size;
    size.reserve(amounts.size());
    for (const auto& [dimension, amount] : amounts) size.push_back({dimension, amount});
    std::vector<Word> slots(parcel.slots.word_count());
    for (std::size_t word = 0; word < slots.size(); ++word) slots[word] = parcel.slots.word(word);

    ItemId& item = items[{size, std::move(slots), std::move(quarrelsome)}];
    if (!item) item = problem_.items.Add({.size = std::move(size)});
    ++problem_.items[item].count;
    parcels_.Reach(item).push_back(&parcel);
  }
}

void Formulation::AddFoes(const Demand& demand) {
  IdVector<BreedId, std::set<ItemId>> items_of(demand.breeds.size());
  for (const ItemId item : parcels_.ids()) {
    for (const PodId pod : parcels_[item].front()->pods)
      items_of[demand.breed_of[pod]].insert(item);
  }
  for (const ItemId id : parcels_.ids()) {
    std::set<ItemId> foes;
    for (const PodId pod : parcels_[id].front()->pods) {
      for (const BreedId foe : demand.Of(pod).foes)
        foes.insert(items_of[foe].begin(), items_of[foe].end());
    }
    problem_.items[id].is_own_foe = foes.erase(id) > 0;
    problem_.items[id].foes.assign(foes.begin(), foes.end());
  }
}

// A bin holds at most one of a clique in the graph of foes. As a dimension, that also tightens the
// bounds that take no notice of foes.
void Formulation::AddCliques() {
  IdSet<ItemId> taken;
  const auto is_free = [&](ItemId id) {
    return !taken.Contains(id) && (problem_.items[id].is_own_foe || problem_.items[id].count == 1);
  };
  for (const ItemId seed : problem_.items.ids()) {
    if (!is_free(seed)) continue;
    std::vector<ItemId> clique = {seed};
    for (const ItemId foe : problem_.items[seed].foes) {
      const auto is_its_foe = [&](ItemId member) {
        return std::ranges::binary_search(problem_.items[foe].foes, member);
      };
      if (is_free(foe) && std::ranges::all_of(clique, is_its_foe)) clique.push_back(foe);
    }
    if (clique.size() == 1) continue;
    const std::size_t dimension = AddDimension(1);
    for (const ItemId member : clique) {
      taken.Insert(member);
      problem_.items[member].size.push_back({dimension, 1});
    }
  }
}

void Formulation::MakeBins(double highest_price) {
  IdVector<SlotId, std::vector<ItemId>> takers(market_.slots.size());
  for (const ItemId item : parcels_.ids()) {
    const SlotSet& slots = parcels_[item].front()->slots;
    const auto price_of = [&](SlotId slot) {
      return market_.offers[market_.slots[slot].offer].price.hourly;
    };
    for (const SlotId slot : slots) {
      if (price_of(slot) <= std::max(highest_price, price_of(*slots.begin())))
        takers[slot].push_back(item);
    }
  }
  std::map<std::tuple<OfferId, std::vector<ItemId>, std::vector<std::int64_t>>, BinId> bins;
  for (const SlotId id : takers.ids()) {
    if (takers[id].empty()) continue;
    const Slot& slot = market_.slots[id];
    std::vector<std::int64_t> room(resource_count_);
    for (const auto& [resource, value] : slot.room) room[resource.index()] = value;
    room.insert(room.end(), further_room_.begin(), further_room_.end());
    BinId& bin = bins[{slot.offer, takers[id], room}];
    if (!bin)
      bin =
          problem_.bins.Add({market_.offers[slot.offer].price.hourly, std::move(room), slot.offer});
    for (const ItemId item : takers[id]) problem_.items[item].bins.Insert(bin);
    slots_.Reach(bin).push_back(id);
  }
}

Layout Formulation::LayoutOf(const packing::Packing& packing) const {
  IdVector<ItemId, std::size_t> handed_out(parcels_.size());
  std::vector<double> spent_in_zone(market_.zone_count);
  Layout layout;
  for (const auto& [pattern, count] : packing) {
    for (int i = 0; i < count; ++i) {
      PlannedNode& node = layout.emplace_back(
          PlannedNode{std::ranges::min(slots_[pattern.bin], {}, [&](SlotId slot) {
            return spent_in_zone[market_.slots[slot].zone];
          })});
      spent_in_zone[market_.slots[node.slot].zone] += problem_.bins[pattern.bin].price;
      for (const auto& [item, taken] : pattern.contents) {
        for (int each = 0; each < taken; ++each) {
          std::ranges::copy(parcels_[item][handed_out[item]++]->pods,
                            std::back_inserter(node.pods));
        }
      }
    }
  }
  return layout;
}

}  // namespace plimsoll
