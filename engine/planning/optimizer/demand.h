#pragma once

#include <map>
#include <string>
#include <vector>

#include <plimsoll/engine/planning/optimizer/habits.h>
#include <plimsoll/engine/planning/optimizer/market.h>

namespace plimsoll {

using BreedId = Id<struct BreedTag>;

// Pods that can stand in for each other.
struct Breed {
  PodList pods;
  SlotSet slots;              // Where one may run, alone.
  std::vector<BreedId> foes;  // Those that cannot share a node with it, which may include itself.
};

// The pods that need a node, and what the filters say of them.
struct Demand {
  IdVector<BreedId, Breed> breeds;
  IdVector<PodId, BreedId> breed_of;
  std::map<PodId, std::string> hopeless;  // Those that fit no slot, and why.

  const Breed& Of(PodId pod) const { return breeds[breed_of[pod]]; }
};

// `pods` are pending, and keep their order within a breed.
Demand AssessDemand(Snapshot& snapshot, Scheduler& scheduler, const Market& market,
                    const Habits& habits, const PodList& pods);

// A node like `node` that never runs out of anything.
Node Boundless(Dictionary& dictionary, Node node);

}  // namespace plimsoll
