#include <algorithm>
#include <limits>
#include <set>

#include <plimsoll/engine/karpenter/disruption/codes.h>
#include <plimsoll/engine/karpenter/disruption/move.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

// Follows karpenter/pkg/controllers/disruption/consolidation.go, balanced.go and helpers.go.
namespace plimsoll::karpenter {
namespace {

constexpr double kNoPrice = std::numeric_limits<double>::infinity();

double PriceOfAll(CandidateList candidates) {
  double price = 0;
  for (const Candidate* each : candidates) price += each->price;
  return price;
}

// The most that a launch of the type may cost: the provider prefers reserved to spot to on-demand,
// and may then choose any zone.
double WorstPrice(TypeId type, const InstanceTypes::Usable& markets, const Keys& keys) {
  for (const Symbol capacity_type : {keys.reserved, keys.spot, keys.on_demand}) {
    double worst = -1;
    for (const InstanceTypes::Offerings* each : markets) {
      if (each->market.capacity_type == capacity_type && each->available.Contains(type))
        worst = std::max(worst, each->prices[type].hourly);
    }
    if (worst >= 0) return worst;
  }
  return kNoPrice;
}

// Keeps the replacement's types that are sure to cost less than `price`, or refuses the move.
void FilterBelow(double price, const Keys& keys, Move& move) {
  NewClaim& claim = move.replacements.front();
  const InstanceTypes& offered = *claim.pool->offered;
  const InstanceTypes::Usable& markets = offered.UsableFor(claim.requirements);
  move.figure = kNoPrice;
  std::erase_if(claim.types, [&](TypeId type) {
    const double worst = WorstPrice(type, markets, keys);
    move.figure = std::min(move.figure, worst);
    return worst >= price;
  });
  move.key = offered.UnmetMinValues(claim.requirements, claim.types);
  if (claim.types.empty()) {
    move.refusal = codes::kNoCheaper;
  } else if (move.key) {
    move.refusal = codes::kMinValues;
  }
}

// The pool's price, and the cost of disrupting all of it.
std::pair<double, double> TotalsOf(const ClusterState& state, const Pool& pool) {
  Context& context = state.context();
  double price = 0;
  double cost = 0;
  for (const HostId id : state.hosts().ids()) {
    if (state[id].pool != &pool) continue;
    const Candidate candidate = CandidateOf(state, id);
    if (state[id].claim) price += candidate.price;
    cost += candidate.IsBlocked() ? 1 : candidate.cost;
    for (const PodId pod : state.PodsOn(id)) {
      const PodTraits& traits = context.pods.TraitsOf(pod);
      if (candidate.IsBlocked() && !traits.is_of_daemon_set)
        cost += std::max(0.0, traits.disruption_cost);
    }
  }
  return {price, cost};
}

}  // namespace

MovePlanner::MovePlanner(const ClusterState& state, bool explains)
    : state_(state),
      context_(state.context()),
      explains_(explains),
      counter_(state),
      waiting_(WaitingPods(state)) {}

MovePlanner::WaitingPodsByOutlook MovePlanner::SplitWaitingPods() {
  WaitingPodsByOutlook split;
  if (waiting_.empty()) return split;
  IdSet<PodId> unplaced;
  for (const Pass::Unplaced& each : RunPass(counter_, waiting_).unplaced) unplaced.Insert(each.pod);
  const Snapshot& snapshot = context_.snapshot;
  for (const PodId pod : waiting_) {
    const bool is_stuck = unplaced.Contains(pod) && !snapshot.pod(pod).node;
    (is_stuck ? split.stuck_by_namespace[snapshot.cohort(pod).namespace_name] : split.placeable)
        .push_back(pod);
  }
  return split;
}

// The waiting pods that are likely to compete with the candidates' pods. A stuck one may take the
// place of a pod that repelled it, and such rules mostly stay within a namespace.
PodList MovePlanner::RivalsOf(CandidateList candidates) {
  if (!outlook_) outlook_ = SplitWaitingPods();
  PodList rivals = outlook_->placeable;
  std::set<Symbol> seen;
  for (const Candidate* each : candidates) {
    for (const PodId pod : state_.PodsOn(each->host)) {
      const auto stuck =
          outlook_->stuck_by_namespace.find(context_.snapshot.cohort(pod).namespace_name);
      if (stuck != outlook_->stuck_by_namespace.end() && seen.insert(stuck->first).second)
        rivals.insert(rivals.end(), stuck->second.begin(), stuck->second.end());
    }
  }
  return rivals;
}

Move MovePlanner::Simulate(CandidateList candidates, PodList pods, bool is_consolidation) {
  const Snapshot& snapshot = context_.snapshot;
  Move move;
  for (const Candidate* each : candidates) {
    move.hosts.push_back(each->host);
    AddLeavingPods(state_, each->host, pods);
  }
  Pass pass =
      RunPass(counter_, std::move(pods),
              {move.hosts, is_consolidation && context_.rules.spares_fresh_nodes, explains_});
  move.replacements = std::move(pass.claims);
  move.on_existing = std::move(pass.on_existing);

  const auto is_bound = [&](const Pass::Unplaced& each) {
    return static_cast<bool>(snapshot.pod(each.pod).node);
  };
  if (const auto stranded = std::ranges::find_if(pass.unplaced, is_bound);
      stranded != pass.unplaced.end()) {
    move.refusal = codes::kNoPlace;
    move.stranded = std::move(*stranded);
    return move;
  }
  // A node that is not initialized may never take the pod.
  for (const auto& [pod, host] : move.on_existing) {
    const NodeId from = snapshot.pod(pod).node;
    if (state_[host].is_initialized || !from || state_[state_.HostOf(from)].is_deleting) continue;
    move.refusal = codes::kNoPlace;
    move.stranded = {pod};
    move.uninitialized = host;
    break;
  }
  return move;
}

void MovePlanner::KeepCheaperTypes(CandidateList candidates, Move& move) const {
  RequirementTable& table = context_.table;
  const Keys& keys = context_.keys;
  NewClaim& claim = move.replacements.front();
  const ValueSet* allowed = table[claim.requirements].Find(keys.capacity_type);
  const auto allows = [&](Symbol type) {
    return allowed == nullptr || Has(context_.dictionary, *allowed, type);
  };
  const RequirementsId as_spot =
      table.Add(claim.requirements, table.Of(keys.capacity_type, ValueSet::Of(keys.spot)));
  const bool is_spot_to_spot =
      allows(keys.spot) && std::ranges::all_of(candidates, [&](const Candidate* each) {
        return state_.LabelOf(each->host, keys.capacity_type) == keys.spot;
      });

  if (is_spot_to_spot && !context_.options.spot_to_spot) {
    move.refusal = codes::kSpotToSpotOff;
    return;
  }
  if (is_spot_to_spot) claim.requirements = as_spot;
  FilterBelow(PriceOfAll(candidates), keys, move);
  // The filter went by spot prices, so an on-demand launch might cost more than the nodes do now.
  if (allows(keys.spot) && allows(keys.on_demand)) claim.requirements = as_spot;
  if (!move.IsValid() || !is_spot_to_spot || candidates.size() > 1) return;

  // With fewer types, each replacement could be the next to be replaced.
  move.figure = static_cast<double>(claim.types.size());
  if (claim.types.size() < kLeastSpotTypes) {
    move.refusal = codes::kFewSpotTypes;
    return;
  }
  std::size_t kept = kLeastSpotTypes;
  while (
      claim.pool->offered->UnmetMinValues(claim.requirements, std::span(claim.types).first(kept)))
    ++kept;
  claim.types.resize(kept);
}

// Replacing several nodes by one of a type that is among them is only a way to delete the others.
void MovePlanner::AvoidSameTypes(CandidateList candidates, Move& move) const {
  const NewClaim& claim = move.replacements.front();
  double least = kNoPrice;
  for (const Candidate* each : candidates) {
    const TypeId type =
        claim.pool->offered->Find(state_.LabelOf(each->host, symbols::kInstanceType));
    if (std::ranges::count(claim.types, type) > 0) least = std::min(least, each->price);
  }
  FilterBelow(least, context_.keys, move);
}

void MovePlanner::CheckBalance(CandidateList candidates, Move& move) {
  const double price = PriceOfAll(candidates);
  double saving = price;
  for (const NewClaim& claim : move.replacements) {
    const double least = InstanceTypes::LeastPrice(
        claim.types.front(), claim.pool->offered->UsableFor(claim.requirements));
    if (least != kNoPrice) saving -= least;
  }

  std::map<const Pool*, std::pair<double, double>> shares;
  for (const Candidate* each : candidates) {
    if (each->pool->spec.policy != NodePool::Policy::kBalanced) continue;
    shares[each->pool].first += each->price;
    shares[each->pool].second += each->cost;
  }
  for (const auto& [pool, share] : shares) {
    const auto [entry, is_new] = price_and_cost_of_pools_.try_emplace(pool);
    if (is_new) entry->second = TotalsOf(state_, *pool);
    const auto [total_price, total_cost] = entry->second;
    const double score =
        saving <= 0 || total_price <= 0
            ? 0
            : (saving * (share.first / price) / total_price) / (share.second / total_cost);
    if (score >= kLeastBalancedScore) continue;
    move.refusal = codes::kSmallSaving;
    move.figure = score;
  }
}

Move MovePlanner::ConsolidateBeside(CandidateList candidates, const PodList& waiting) {
  Move move = Simulate(candidates, waiting, /*is_consolidation=*/true);
  if (move.IsValid() && move.replacements.size() > 1) {
    move.refusal = codes::kSeveralNodes;
    move.figure = static_cast<double>(move.replacements.size());
  }
  if (move.IsValid() && !move.replacements.empty()) KeepCheaperTypes(candidates, move);
  if (move.IsValid() && !move.replacements.empty() && candidates.size() > 1)
    AvoidSameTypes(candidates, move);
  if (move.IsValid()) CheckBalance(candidates, move);
  return move;
}

Move MovePlanner::Consolidate(CandidateList candidates) {
  if (candidates.size() == 1) {
    Move deletion;
    CheckBalance(candidates, deletion);
    if (!deletion.IsValid()) return deletion;
  }
  if (explains_) return ConsolidateBeside(candidates, waiting_);
  // Most moves are refused, and a stuck pod costs a try on every node. It can only take room from
  // the candidates' pods, so the full pass runs only for a move that works beside its rivals.
  const PodList rivals = RivalsOf(candidates);
  Move move = ConsolidateBeside(candidates, rivals);
  if (!move.IsValid() || rivals.size() == waiting_.size()) return move;
  return ConsolidateBeside(candidates, waiting_);
}

}  // namespace plimsoll::karpenter
