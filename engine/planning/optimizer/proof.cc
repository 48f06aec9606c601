#include <algorithm>
#include <set>

#include <plimsoll/engine/planning/optimizer/proof.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/predicates/misfit.h>

namespace plimsoll {
namespace {

double CostOf(const Market& market, const Layout& layout) {
  double cost = 0;
  for (const PlannedNode& node : layout)
    cost += market.offers[market.slots[node.slot].offer].price.hourly;
  return cost;
}

}  // namespace

Prover::Site Prover::Build(const Layout& layout) {
  Site site;
  for (const PlannedNode& node : layout)
    site.emplace(market_.Open(snapshot_, node.slot), node.slot);
  return site;
}

bool Prover::Fits(PodId pod, NodeId node) {
  return scheduler_.FrameworkOf(pod).checker().Fits(pod, node);
}

NodeId Prover::BestNode(PodId pod, const Site& site) {
  Framework& framework = scheduler_.FrameworkOf(pod);
  const PodFit& fit = framework.checker().FitOf(pod);
  std::vector<NodeId> fitting;
  for (std::size_t word = 0; word < snapshot_.nodes().word_count(); ++word) {
    for (Word kept = fit.Keep(word, snapshot_.nodes().word(word)); kept != 0; kept &= kept - 1) {
      const auto entry = site.find(FirstOf<NodeId>(word, kept));
      if (entry != site.end() && demand_.Of(pod).slots.Contains(entry->second))
        fitting.push_back(entry->first);
    }
  }
  if (fitting.empty()) return {};
  const std::span<const Score> scores = framework.ScoreNodes(pod, fitting);
  return fitting[std::ranges::max_element(scores) - scores.begin()];
}

NodeId Prover::OpenFor(PodId pod, std::span<const SlotId> slots, Site& site) {
  for (const SlotId slot : slots) {
    Snapshot::Trial trial(snapshot_);
    const NodeId node = market_.Open(snapshot_, slot);
    if (!Fits(pod, node)) continue;
    trial.Commit();
    site.emplace(node, slot);
    return node;
  }
  return {};
}

std::vector<SlotId> Prover::SlotsWithinLimit(PodId pod, const Site& site) const {
  std::set<OfferId> used;
  for (const auto& [node, slot] : site) used.insert(market_.slots[slot].offer);
  std::vector<SlotId> slots = demand_.Of(pod).slots.ToVector();
  if (std::ssize(used) >= most_groups_) {
    std::erase_if(slots, [&](SlotId slot) { return !used.contains(market_.slots[slot].offer); });
  }
  return slots;
}

std::string Prover::WhyNowhere(PodId pod) {
  const Snapshot::Trial trial(snapshot_);
  const NodeId node = market_.Open(snapshot_, *demand_.Of(pod).slots.begin());
  const Misfit misfit =
      DescribeMisfit(snapshot_, scheduler_.FrameworkOf(pod).checker().FitOf(pod), pod, node);
  return misfit.empty() ? "no node is left of the zones and groups that it may use"
                        : "even on a new node: " + misfit.reasons.front();
}

Proof Prover::PlaceAll(const Layout& layout, const PodList& order) {
  const Snapshot::Trial trial(snapshot_);
  Site site = Build(layout);
  IdVector<PodId, NodeId> planned;
  auto node = site.begin();
  for (const PlannedNode& each : layout) {
    for (const PodId pod : each.pods) planned.Reach(pod) = node->first;
    ++node;
  }

  Proof proof;
  PodList waiting = order;
  const auto place_all = [&](auto choose) {
    return std::erase_if(waiting, [&](PodId pod) {
             const NodeId place = choose(pod);
             if (!place) return false;
             scheduler_.Start(pod, place, {});
             proof.order.push_back(pod);
             return true;
           }) > 0;
  };
  const auto as_planned = [&](PodId pod) {
    return planned.Reach(pod) && Fits(pod, planned[pod]) ? planned[pod] : NodeId();
  };
  const auto anywhere = [&](PodId pod) {
    const NodeId place = as_planned(pod);
    return place ? place : BestNode(pod, site);
  };
  // These need a turn on every node, before others fill them.
  place_all(
      [&](PodId pod) { return SpreadsOverNodes(snapshot_.shape(pod)) ? anywhere(pod) : NodeId(); });
  while (place_all(as_planned)) {
  }
  while (place_all([&](PodId pod) {
    const NodeId place = anywhere(pod);
    return place ? place : OpenFor(pod, SlotsWithinLimit(pod, site), site);
  })) {
  }

  for (const PodId pod : waiting) proof.unplaced[pod] = WhyNowhere(pod);
  for (const auto& [id, slot] : site) {
    PodList pods(snapshot_.PodsOn(id).begin() + std::ssize(market_.slots[slot].daemons),
                 snapshot_.PodsOn(id).end());
    if (!pods.empty()) proof.layout.push_back({slot, std::move(pods)});
  }
  proof.cost = CostOf(market_, proof.layout);
  return proof;
}

// A node that comes late is a new domain for spread, so what passed before it has to pass again.
Proof Prover::Prove(Layout layout, const PodList& order) {
  constexpr int kMostRounds = 5;
  Proof proof = PlaceAll(layout, order);
  for (int round = 0; round < kMostRounds && proof.layout.size() > layout.size(); ++round) {
    layout = std::move(proof.layout);
    proof = PlaceAll(layout, order);
  }
  return proof;
}

std::vector<SlotId> Prover::Lose(std::span<const NodeId> lost, Site site, bool is_outage,
                                 bool largest_first, Proof& proof) {
  const Snapshot::Trial trial(snapshot_);
  std::vector<std::pair<PodId, SlotId>> displaced;
  for (const NodeId node : lost) {
    const SlotId slot = site.extract(node).mapped();
    const PodList pods = snapshot_.PodsOn(node);
    for (const PodId pod : std::span(pods).subspan(market_.slots[slot].daemons.size())) {
      snapshot_.Unbind(pod);
      displaced.emplace_back(pod, slot);
    }
    is_outage ? MakeUnreachable(snapshot_, node, {}) : snapshot_.RemoveNode(node);
  }
  std::ranges::stable_sort(displaced, {}, [&](const auto& each) {
    const Shape& shape = snapshot_.shape(each.first);
    const std::int64_t sign = largest_first ? -1 : 1;
    return std::tuple(-std::int64_t{shape.priority}, sign * AmountOf(shape.requests, kCpu),
                      sign * AmountOf(shape.requests, kMemory));
  });

  std::vector<SlotId> spares;
  for (const auto& [pod, home] : displaced) {
    NodeId place = BestNode(pod, site);
    if (!place) {
      // A spare is of the lost node's group, and in the zone that has fewest of those.
      std::vector<SlotId> slots = demand_.Of(pod).slots.ToVector();
      std::erase_if(slots, [&, home = home](SlotId slot) {
        return market_.slots[slot].offer != market_.slots[home].offer ||
               (is_outage && slot == home);
      });
      std::ranges::stable_sort(slots, {}, [&](SlotId slot) {
        return std::ranges::count(site, slot, &Site::value_type::second);
      });
      place = OpenFor(pod, slots, site);
      if (place) spares.push_back(site[place]);
    }
    if (place) {
      snapshot_.Bind(pod, place);
    } else {
      proof.unprotected.try_emplace(pod, WhyNowhere(pod));
    }
  }
  return spares;
}

void Prover::AddSpares(Proof& proof, OptimizeQuestion::Survive survive) {
  if (survive == OptimizeQuestion::Survive::kNothing) return;
  const bool by_zone = survive == OptimizeQuestion::Survive::kZone;
  const Snapshot::Trial trial(snapshot_);
  Site site = Build(proof.layout);
  auto node = site.begin();
  for (const PlannedNode& each : proof.layout) {
    for (const PodId pod : each.pods) scheduler_.Start(pod, node->first, {});
    ++node;
  }
  // The dearest first, since their spares also serve the others.
  const Site working = site;
  auto next = working.rbegin();
  for (std::size_t turn = 0; turn < (by_zone ? market_.zone_count : working.size()); ++turn) {
    std::vector<NodeId> lost;
    if (!by_zone) lost.push_back((next++)->first);
    for (const auto& [id, slot] : site) {
      if (by_zone && market_.slots[slot].zone == turn) lost.push_back(id);
    }
    // The order in which they come back is chance, so it tries both extremes.
    for (const bool largest_first : {true, false}) {
      for (const SlotId spare : Lose(lost, site, by_zone, largest_first, proof)) {
        site.emplace(market_.Open(snapshot_, spare), spare);
        proof.layout.push_back({spare});
      }
    }
  }
  proof.cost = CostOf(market_, proof.layout);
}

}  // namespace plimsoll
