#include <plimsoll/engine/karpenter/disruption/codes.h>
#include <plimsoll/engine/karpenter/explain/verdict.h>

namespace plimsoll::karpenter {

const Allowance& Judge::AllowanceFor(const Pool& pool, Reason reason) {
  const auto [entry, is_new] = allowances_.try_emplace({&pool, reason});
  if (is_new) entry->second = AllowanceOf(state_, pool, reason);
  return entry->second;
}

std::optional<Move> Judge::MoveFor(const Candidate& candidate, Reason reason) {
  const Candidate* const list = &candidate;
  const Pool& pool = *candidate.pool;
  if (reason == Reason::kEmpty)
    return candidate.SuitsEmptiness() ? std::optional(Move{{candidate.host}}) : std::nullopt;
  if (reason == Reason::kUnderutilized)
    return candidate.SuitsConsolidation() ? std::optional(planner_.Consolidate({&list, 1}))
                                          : std::nullopt;
  if (!candidate.SuitsDrift()) return std::nullopt;
  if (!pool.spec.replicas) return planner_.Replace({&list, 1});
  return state_.context().options.KeepsStaticPools()
             ? std::optional(Move{{candidate.host}, {ClaimOfTemplate(pool)}})
             : std::nullopt;
}

Verdict Judge::VerdictOn(HostId id) {
  const Host& host = state_[id];
  Verdict verdict{CandidateOf(state_, id)};
  if (host.claim && !host.claim->is_deleted && state_.now().time >= host.claim->ExpiryTime()) {
    verdict.why_removable = "Expired";
    return verdict;
  }
  std::vector<Verdict::Finding>& findings = verdict.findings;
  // Whatever else holds the node shows only once its own annotation is set aside.
  Candidate candidate = verdict.candidate;
  for (const UnremovableCode& each : std::exchange(candidate.node_reasons, {}))
    findings.push_back({each});
  if (!findings.empty() && findings.back().code != codes::kDoNotDisrupt) return verdict;

  std::map<Reason, std::shared_ptr<const Move>> failed;
  std::vector<Reason> over_budget;
  for (const Method method : MethodsInOrder(state_.context().rules)) {
    if (method == Method::kStaticDrift || method == Method::kMultiNode) continue;
    const Reason reason = ReasonOf(method);
    std::optional<Move> move = MoveFor(candidate, reason);
    if (!move) continue;
    if (!move->IsValid()) {
      failed[reason] = std::make_shared<const Move>(std::move(*move));
    } else if (AllowanceFor(*candidate.pool, reason).Left() == 0) {
      over_budget.push_back(reason);
    } else {
      verdict.why_removable = NameOf(reason);
      verdict.move = std::move(*move);
      return verdict;
    }
  }

  // If budgets hold back several methods, only the last gets a remedy. Consolidation comes after
  // drift, and it is the one that saves money.
  for (const Reason each : over_budget)
    findings.push_back({{codes::kPoolBudget}, each == over_budget.back(), each});
  const bool is_decisive = over_budget.empty();
  if (failed.contains(Reason::kDrifted))
    findings.push_back({{codes::kNoPlace}, false, Reason::kDrifted, failed[Reason::kDrifted]});
  for (const UnremovableCode& each : candidate.pod_reasons) findings.push_back({each, is_decisive});
  if (std::ranges::count(over_budget, Reason::kEmpty) == 0) {
    for (const UnremovableCode& each : candidate.policy_reasons)
      findings.push_back({each, is_decisive});
  }

  // The move is worked out even for a blocked node, so that nobody lifts a blocker in vain.
  const bool can_be_moved = !candidate.is_empty && !candidate.pool->spec.replicas;
  if (can_be_moved && !candidate.SuitsConsolidation()) {
    const Candidate* const list = &candidate;
    if (Move move = planner_.Consolidate({&list, 1}); !move.IsValid())
      failed[Reason::kUnderutilized] = std::make_shared<const Move>(std::move(move));
  }
  const std::shared_ptr<const Move> move = failed[Reason::kUnderutilized];
  const bool repeats_drift =
      move && move->refusal == codes::kNoPlace && failed.contains(Reason::kDrifted);
  if (move && !repeats_drift)
    findings.push_back({{move->refusal}, is_decisive, Reason::kUnderutilized, move});

  const Reason reason = candidate.is_empty ? Reason::kEmpty : Reason::kUnderutilized;
  if (over_budget.empty() && !candidate.pool->spec.replicas &&
      AllowanceFor(*candidate.pool, reason).Left() == 0)
    findings.push_back({{codes::kPoolBudget}, true, reason});
  return verdict;
}

}  // namespace plimsoll::karpenter
