#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <plimsoll/engine/karpenter/disruption/candidate.h>
#include <plimsoll/engine/karpenter/provisioning/pass.h>

namespace plimsoll::karpenter {

using CandidateList = std::span<const Candidate* const>;

// What would become of the pods if some nodes went.
struct Move {
  bool IsValid() const { return refusal.empty(); }

  std::vector<HostId> hosts;
  std::vector<NewClaim> replacements;
  std::vector<std::pair<PodId, HostId>> on_existing;

  // Why the move is not made, from codes.h, and what an explanation of that needs.
  std::string_view refusal;
  Pass::Unplaced stranded;
  HostId uninitialized;  // Where `stranded` would have to go, if that is what fails.
  Symbol key;            // The label whose `minValues` is not met.
  double figure = 0;     // The number of types or of nodes, the cheapest price, or the score.
};

// Works out moves on one ClusterState.
class MovePlanner {
 public:
  // `state` must outlive this object. `explains` is as in PassOptions.
  explicit MovePlanner(const ClusterState& state, bool explains = false);

  // Finds a place for the candidates' pods, on any number of new nodes at any price.
  Move Replace(CandidateList candidates) {
    return Simulate(candidates, waiting_, /*is_consolidation=*/false);
  }
  // Finds a place for them on the other nodes, and at most one new node that is cheaper.
  Move Consolidate(CandidateList candidates);
  // The same pass, with no look at prices. Karpenter checks a command with this before it starts
  // it.
  Move Recheck(CandidateList candidates) {
    return Simulate(candidates, waiting_, /*is_consolidation=*/true);
  }

 private:
  // A pending pod is stuck if it has no place even with all the nodes there.
  struct WaitingPodsByOutlook {
    PodList placeable;
    std::map<Symbol, PodList> stuck_by_namespace;
  };

  WaitingPodsByOutlook SplitWaitingPods();
  PodList RivalsOf(CandidateList candidates);
  Move Simulate(CandidateList candidates, PodList pods, bool is_consolidation);
  Move ConsolidateBeside(CandidateList candidates, const PodList& waiting);
  void KeepCheaperTypes(CandidateList candidates, Move& move) const;
  void AvoidSameTypes(CandidateList candidates, Move& move) const;
  // Refuses the move if, for a pool with the policy Balanced, the saving is too small for the pods
  // that it evicts.
  void CheckBalance(CandidateList candidates, Move& move);

  const ClusterState& state_;
  Context& context_;
  bool explains_;
  DomainCounter counter_;
  PodList waiting_;
  std::optional<WaitingPodsByOutlook> outlook_;
  std::map<const Pool*, std::pair<double, double>> price_and_cost_of_pools_;
};

// A spot node is replaced by a spot node only if this many cheaper types would do.
inline constexpr int kLeastSpotTypes = 15;
inline constexpr double kLeastBalancedScore = 0.5;

}  // namespace plimsoll::karpenter
