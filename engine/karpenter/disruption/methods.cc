#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include <plimsoll/engine/karpenter/disruption/methods.h>
#include <plimsoll/engine/karpenter/provisioning/launch.h>

// Follows karpenter/pkg/controllers/disruption/: emptiness.go, staticdrift.go, drift.go,
// multinodeconsolidation.go, singlenodeconsolidation.go and validation.go.
namespace plimsoll::karpenter {
namespace {

bool Suits(const Candidate& candidate, Method method, const Options& options) {
  switch (method) {
    case Method::kEmptiness:
      return candidate.SuitsEmptiness();
    case Method::kStaticDrift:
      return candidate.SuitsDrift() && candidate.pool->spec.replicas && options.KeepsStaticPools();
    case Method::kDrift:
      return candidate.SuitsDrift() && !candidate.pool->spec.replicas;
    case Method::kMultiNode:
    case Method::kSingleNode:
      break;
  }
  return candidate.SuitsConsolidation();
}

std::optional<Move> DeletionOfAll(CandidateList candidates) {
  if (candidates.empty()) return std::nullopt;
  Move move;
  for (const Candidate* each : candidates) move.hosts.push_back(each->host);
  return move;
}

}  // namespace

std::array<Method, kMethodCount> MethodsInOrder(const Rules& rules) {
  using enum Method;
  if (rules.runs_emptiness_first)
    return {kEmptiness, kStaticDrift, kDrift, kMultiNode, kSingleNode};
  return {kStaticDrift, kDrift, kEmptiness, kMultiNode, kSingleNode};
}

Reason ReasonOf(Method method) {
  if (method == Method::kEmptiness) return Reason::kEmpty;
  return method <= Method::kDrift ? Reason::kDrifted : Reason::kUnderutilized;
}

CommandFinder::CommandFinder(const ClusterState& state, bool needs_launch)
    : state_(state), context_(state.context()), needs_launch_(needs_launch), planner_(state) {
  candidates_.reserve(state.hosts().size());
  for (const HostId id : state.hosts().ids()) {
    candidates_.Add(CandidateOf(state, id));
    if (candidates_.back().node_reasons.empty()) by_rank_.push_back(&candidates_.back());
  }
  std::ranges::sort(by_rank_, std::greater(), [&](const Candidate* each) {
    return std::pair(each->rank, context_.lottery.TicketOf(state[each->host].node));
  });
}

CommandFinder::List CommandFinder::CandidatesFor(Method method) const {
  List list;
  std::ranges::copy_if(by_rank_, std::back_inserter(list), [&](const Candidate* each) {
    return Suits(*each, method, context_.options);
  });
  return list;
}

CommandFinder::List CommandFinder::WithinBudget(const List& candidates, Reason reason) {
  std::map<const Pool*, int> left;
  List taken;
  for (const Candidate* each : candidates) {
    if (!left.contains(each->pool))
      left[each->pool] = AllowanceOf(state_, *each->pool, reason).Left();
    if (left[each->pool]-- > 0) taken.push_back(each);
  }
  has_judged_all_ &= taken.size() == candidates.size();
  return taken;
}

CommandFinder::List CommandFinder::OfPoolsWithBudget(const List& candidates, Reason reason) {
  List kept = candidates;
  for (const Pool& pool : state_.pools().all) {
    if (!kept.empty() && AllowanceOf(state_, pool, reason).Left() == 0)
      std::erase_if(kept, [&](const Candidate* each) { return each->pool == &pool; });
  }
  has_judged_all_ &= kept.size() == candidates.size();
  return kept;
}

bool CommandFinder::IsUsable(const Move& move) const {
  const auto launches = [&](const NewClaim& claim) {
    return ChooseLaunch(context_, claim).has_value();
  };
  return move.IsValid() && (!needs_launch_ || std::ranges::all_of(move.replacements, launches));
}

std::optional<Move> CommandFinder::FindStaticDrift(const List& candidates) {
  for (const Pool& pool : state_.pools().all) {
    const auto count = std::ranges::count(state_.hosts(), &pool, &Host::pool);
    if (count > pool.spec.replicas.value_or(0)) continue;
    Move move;
    for (const Candidate* each : candidates) {
      if (each->pool != &pool ||
          count + std::ssize(move.hosts) >= pool.spec.node_limit.value_or(2 * count))
        continue;
      move.hosts.push_back(each->host);
      move.replacements.push_back(ClaimOfTemplate(pool));
    }
    if (!move.hosts.empty() && IsUsable(move)) return move;
  }
  return std::nullopt;
}

std::optional<Move> CommandFinder::FindDrift(List candidates) {
  const Rules& rules = context_.rules;
  std::ranges::stable_sort(candidates, {}, [&](const Candidate* each) {
    return std::pair(rules.drifts_empty_nodes_first && each->has_movable_pods,
                     each->drift.value().since);
  });
  if (!rules.drifts_one_node_at_a_time) {
    List empty = candidates;
    std::erase_if(empty, [](const Candidate* each) { return each->has_movable_pods; });
    if (!empty.empty()) return DeletionOfAll(WithinBudget(empty, Reason::kDrifted));
  }
  for (const Candidate* each : candidates) {
    if (Move move = planner_.Replace({&each, 1}); IsUsable(move)) return move;
  }
  return std::nullopt;
}

// A binary search for the longest start of the list that can go together. It may miss a longer one.
std::optional<Move> CommandFinder::FindMultiNode(const List& candidates) {
  std::optional<Move> longest;
  int low = 1;
  int high = std::min(static_cast<int>(candidates.size()) - 1, 100);
  while (low <= high) {
    const int middle = (low + high) / 2;
    if (Move move = planner_.Consolidate(std::span(candidates).first(middle + 1)); IsUsable(move)) {
      longest = std::move(move);
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  return longest;
}

std::optional<Move> CommandFinder::FindSingleNode(const List& candidates) {
  // The pools take turns: every pool's best candidate, then every pool's second.
  std::map<const Pool*, int> turns;
  std::vector<std::tuple<int, std::uint64_t, const Candidate*>> order;
  for (const Candidate* each : candidates) {
    const int turn = turns[context_.rules.pools_take_turns ? each->pool : nullptr]++;
    order.emplace_back(turn, context_.lottery.TicketOf(each->pool->group), each);
  }
  std::ranges::sort(order);
  for (const auto& [turn, ticket, candidate] : order) {
    if (Move move = planner_.Consolidate({&candidate, 1}); IsUsable(move)) return move;
  }
  return std::nullopt;
}

std::optional<Command> CommandFinder::Find(Method method) {
  const List candidates = CandidatesFor(method);
  const Reason reason = ReasonOf(method);
  has_judged_all_ = !candidates.empty();
  std::optional<Move> move;
  switch (method) {
    case Method::kEmptiness:
      move = DeletionOfAll(WithinBudget(candidates, reason));
      break;
    case Method::kStaticDrift:
      if (!candidates.empty()) move = FindStaticDrift(WithinBudget(candidates, reason));
      break;
    case Method::kDrift:
      move = FindDrift(OfPoolsWithBudget(candidates, reason));
      break;
    case Method::kMultiNode:
      move = FindMultiNode(WithinBudget(candidates, reason));
      break;
    case Method::kSingleNode:
      move = FindSingleNode(OfPoolsWithBudget(candidates, reason));
      break;
  }
  return move ? std::optional(Command{method, std::move(*move)}) : std::nullopt;
}

std::optional<Command> CommandFinder::FindFirst() {
  for (const Method method : MethodsInOrder(context_.rules)) {
    if (std::optional<Command> command = Find(method)) return command;
  }
  return std::nullopt;
}

std::optional<std::vector<HostId>> CommandFinder::Validate(Method method,
                                                           std::span<const HostId> hosts,
                                                           std::span<const Symbol> types) {
  List left = CandidatesFor(method);
  std::erase_if(left,
                [&](const Candidate* each) { return std::ranges::count(hosts, each->host) == 0; });
  left = WithinBudget(left, ReasonOf(method));
  const std::optional<Move> deletion = DeletionOfAll(left);
  if (!deletion) return std::nullopt;
  if (method == Method::kEmptiness) return deletion->hosts;
  if (left.size() < hosts.size()) return std::nullopt;

  const Move move = planner_.Recheck(left);
  if (!move.IsValid() || move.replacements.size() != (types.empty() ? 0 : 1)) return std::nullopt;
  for (const NewClaim& claim : move.replacements) {
    const auto is_named = [&](Symbol name) {
      return std::ranges::count(claim.types, claim.pool->offered->Find(name)) > 0;
    };
    if (!std::ranges::all_of(types, is_named)) return std::nullopt;
  }
  return move.hosts;
}

}  // namespace plimsoll::karpenter
