#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/planning/optimizer/demand.h>
#include <plimsoll/predicates/misfit.h>

namespace plimsoll {
namespace {

// An empty node of each slot, for as long as it lives.
class Showroom {
 public:
  Showroom(Snapshot& snapshot, const Market& market)
      : trial_(snapshot),
        snapshot_(snapshot),
        market_(market),
        first_(snapshot.cluster().nodes.size()) {
    for (const SlotId slot : market.slots.ids()) market.Open(snapshot, slot);
  }

  // A habit gives way where the pod's own constraints refuse every machine within it, but not
  // where the catalog lacks them.
  SlotSet SlotsFor(const PodFit& fit, const Habit& habit) {
    if (Within(habit).empty()) return {};
    const Habit any_capacity{habit.architectures, habit.gpu_models, true, true};
    const Habit any_architecture{{}, habit.gpu_models, habit.on_demand, habit.spot};
    const Habit either{{}, habit.gpu_models, true, true};
    for (const Habit& tried : {habit, any_capacity, any_architecture, either}) {
      if (!Keep(fit, tried, /*needs_room=*/false).empty()) return Keep(fit, tried, true);
    }
    return {};
  }

  std::string WhyNone(const PodFit& fit, PodId pod, const Habit& habit) {
    if (!fit.rejection().empty()) return fit.rejection();
    std::optional<std::pair<Misfit, SlotId>> nearest;
    for (const NodeId node : Within(habit)) {
      Misfit misfit = DescribeMisfit(snapshot_, fit, pod, node);
      if (!misfit.empty() && (!nearest || misfit.distance < nearest->first.distance))
        nearest = {std::move(misfit), SlotOf(node)};
    }
    if (!nearest) {
      for (const auto& [id, daemon_set] : market_.crowded_out) {
        if (!habit.Allows(*market_.offers[id].type, market_.offers[id].spot)) continue;
        return fmt::format("DaemonSets such as {} overfill every type that it may use", daemon_set);
      }
      std::vector<std::string> traits(habit.architectures.begin(), habit.architectures.end());
      traits.insert(traits.end(), habit.gpu_models.begin(), habit.gpu_models.end());
      traits.emplace_back(habit.on_demand ? "on-demand" : "spot");
      return fmt::format("no instance type is of the kind that it keeps to: {}",
                         fmt::join(traits, ", "));
    }
    const auto& [misfit, slot] = *nearest;
    if (misfit.shortfalls.empty()) {
      return fmt::format("no pool suits it: {}",
                         misfit.detail.empty() ? misfit.reasons.front() : misfit.detail);
    }
    const auto& [resource, needed, allocatable, requested] = misfit.shortfalls.front();
    return fmt::format("it needs {}, and the nearest type, {}, has room for {}",
                       AmountWithName(snapshot_.dictionary(), {resource, needed}),
                       market_.offers[market_.slots[slot].offer].type->name,
                       AmountText(snapshot_.dictionary(), {resource, allocatable - requested}));
  }

 private:
  SlotId SlotOf(NodeId node) const { return SlotId(node.index() - first_); }

  const NodeSet& Within(const Habit& habit) {
    const auto [entry, is_new] = by_habit_.try_emplace(habit);
    if (!is_new) return entry->second;
    for (const SlotId slot : market_.slots.ids()) {
      const Offer& offer = market_.offers[market_.slots[slot].offer];
      if (habit.Allows(*offer.type, offer.spot))
        entry->second.Insert(NodeId(first_ + slot.index()));
    }
    return entry->second;
  }

  SlotSet Keep(const PodFit& fit, const Habit& habit, bool needs_room) {
    const NodeSet& nodes = Within(habit);
    SlotSet slots;
    for (std::size_t word = 0; word < nodes.word_count(); ++word) {
      Word kept = fit.KeepFixed(word, nodes.word(word));
      if (needs_room) kept = fit.KeepNarrowing(word, kept);
      for (; kept != 0; kept &= kept - 1) slots.Insert(SlotOf(FirstOf<NodeId>(word, kept)));
    }
    return slots;
  }

  Snapshot::Trial trial_;
  Snapshot& snapshot_;
  const Market& market_;
  std::size_t first_;
  std::map<Habit, NodeSet> by_habit_;
};

// Asks the filters about the pairs that anti-affinity, a host port or a disk may keep apart, on a
// node that is in no topology but its own.
void FindFoes(Snapshot& snapshot, Scheduler& scheduler, Demand& demand) {
  std::map<CohortId, std::vector<BreedId>> by_cohort;
  std::set<BreedId> grasping;
  for (const BreedId id : demand.breeds.ids()) {
    const PodId pod = demand.breeds[id].pods.front();
    by_cohort[snapshot.pod(pod).cohort].push_back(id);
    if (!snapshot.shape(pod).host_ports.empty() || !snapshot.cohort(pod).disks.empty())
      grasping.insert(id);
  }
  const Snapshot::Trial trial(snapshot);
  const NodeId node = snapshot.AddNode(Boundless(snapshot.dictionary(), {}));
  IdVector<BreedId, std::set<BreedId>> foes(demand.breeds.size());
  for (const BreedId id : demand.breeds.ids()) {
    Pod resident = snapshot.pod(demand.breeds[id].pods.front());
    std::set<BreedId> suspects = grasping.contains(id) ? grasping : std::set<BreedId>();
    for (const Term& term : snapshot.dictionary()[resident.cohort].shape->terms) {
      if (term.role != Term::Role::kAntiAffinity) continue;
      for (const CohortId cohort : snapshot.census().Find({.matchers = {term.pods}})) {
        suspects.insert(by_cohort[cohort].begin(), by_cohort[cohort].end());
      }
    }
    const Snapshot::Trial visit(snapshot);
    snapshot.Bind(snapshot.AddPod(resident), node);
    for (const BreedId other : suspects) {
      const PodId pod = demand.breeds[other].pods.front();
      if (scheduler.FrameworkOf(pod).checker().FitOf(pod).KeepNarrowing(WordOf(node),
                                                                        BitOf(node)) != 0)
        continue;
      foes[id].insert(other);
      foes[other].insert(id);
    }
  }
  for (const BreedId id : foes.ids())
    demand.breeds[id].foes.assign(foes[id].begin(), foes[id].end());
}

}  // namespace

Node Boundless(Dictionary& dictionary, Node node) {
  Amounts amounts;
  for (std::size_t resource = 0; resource < dictionary.resource_count(); ++resource) {
    amounts.push_back({ResourceId(resource), limits::kAmount});
  }
  node.allocatable = dictionary.Intern(std::move(amounts));
  return node;
}

Demand AssessDemand(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                    const Habits& habits, const PodList& pods) {
  Demand demand;
  {
    Showroom showroom(snapshot, market);
    struct Verdict {
      BreedId breed;
      std::string why_none;
    };
    std::map<std::tuple<CohortId, PodId, Habit>, Verdict> verdicts;
    for (const PodId pod : pods) {
      const Habit habit = habits.Of(pod);
      const auto [entry, is_new] = verdicts.try_emplace(
          {snapshot.pod(pod).cohort, IsLikeItsCohort(snapshot, pod) ? PodId() : pod, habit});
      Verdict& verdict = entry->second;
      if (is_new) {
        const PodFit& fit = scheduler.FrameworkOf(pod).checker().FitOf(pod);
        if (snapshot.shape(pod).gated) {
          verdict.why_none = "its scheduling gates hold it back";
        } else if (SlotSet slots = showroom.SlotsFor(fit, habit); !slots.empty()) {
          verdict.breed = demand.breeds.Add({.slots = std::move(slots)});
        } else {
          verdict.why_none = showroom.WhyNone(fit, pod, habit);
        }
      }
      demand.breed_of.Reach(pod) = verdict.breed;
      if (verdict.breed) {
        demand.breeds[verdict.breed].pods.push_back(pod);
      } else {
        demand.hopeless[pod] = verdict.why_none;
      }
    }
  }
  FindFoes(snapshot, scheduler, demand);
  return demand;
}

}  // namespace plimsoll
