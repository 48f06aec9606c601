#include <algorithm>

#include <plimsoll/engine/karpenter/disruption/candidate.h>
#include <plimsoll/engine/karpenter/disruption/codes.h>

// Follows karpenter/pkg/controllers/disruption/types.go, and ShouldDisrupt of each method.
namespace plimsoll::karpenter {
namespace {

std::vector<UnremovableCode> NodeReasonsOf(const ClusterState& state, const Host& host) {
  const Context& context = state.context();
  if (!host.claim) return {{codes::kNotManaged}};
  if (!host.is_initialized) return {{codes::kNotInitialized}};
  if (host.is_deleting) return {{codes::kBeingDeleted}};

  std::vector<UnremovableCode> blockers;
  if (host.is_nominated) blockers.push_back({codes::kNominated});
  if (!context.cloud.CanTerminate(host.node)) blockers.push_back({codes::kUnreachable});
  if (context.dictionary[context.snapshot.node(host.node).annotations].Get(
          context.keys.do_not_disrupt) == symbols::Of("true"))
    blockers.push_back({codes::kDoNotDisrupt});
  if (host.pool == nullptr || host.pool->offered->size() == 0)
    blockers.push_back({codes::kPoolNotFound});
  return blockers;
}

std::vector<UnremovableCode> PolicyReasonsOf(const ClusterState& state,
                                             const Candidate& candidate) {
  const NodePool& spec = candidate.pool->spec;
  if (spec.replicas) return {{codes::kStaticPool}};
  std::vector<UnremovableCode> blockers;
  const auto label = [&](Symbol key) { return state.LabelOf(candidate.host, key); };
  if (!candidate.pool->offered->Find(label(symbols::kInstanceType)))
    blockers.push_back({codes::kTypeNotFound});
  if (!label(state.context().keys.capacity_type) || !label(symbols::kZone))
    blockers.push_back({codes::kLabelMissing});
  if (!spec.consolidate_after) blockers.push_back({codes::kDisabled});
  if (spec.policy == NodePool::Policy::kWhenEmpty && !candidate.is_empty)
    blockers.push_back({codes::kNotEmpty});
  if (spec.consolidate_after && !candidate.is_consolidatable) blockers.push_back({codes::kFresh});
  return blockers;
}

double ShareOfLifeLeft(const NodeClaim& claim, Time now) {
  if (!claim.expire_after || *claim.expire_after == Duration()) return 1;
  return std::clamp(1 - (SecondsOf(now - claim.created) / SecondsOf(*claim.expire_after)), 0.0,
                    1.0);
}

}  // namespace

double PriceOfHost(const ClusterState& state, HostId id) {
  if (state[id].pool == nullptr) return 0;
  const InstanceTypes& offered = *state[id].pool->offered;
  return offered
      .PriceOf(offered.Find(state.LabelOf(id, symbols::kInstanceType)),
               state.LabelOf(id, symbols::kZone),
               state.LabelOf(id, state.context().keys.capacity_type))
      .value_or(0);
}

Candidate CandidateOf(const ClusterState& state, HostId id) {
  Context& context = state.context();
  const Host& host = state[id];
  Candidate candidate{.host = id,
                      .pool = host.pool,
                      .price = PriceOfHost(state, id),
                      .node_reasons = NodeReasonsOf(state, host)};

  double cost_of_all_pods = 0;
  for (const PodId pod_id : state.PodsOn(id)) {
    const Pod& pod = context.snapshot.pod(pod_id);
    const PodTraits& traits = context.pods.TraitsOf(pod.cohort);
    cost_of_all_pods += traits.disruption_cost;
    if (IsMovable(pod, traits)) {
      candidate.has_movable_pods = true;
      candidate.cost += std::max(0.0, traits.disruption_cost);
    }
    if (IsProtected(pod, traits, state.now().time)) {
      candidate.pod_reasons.push_back({codes::kDoNotDisrupt, pod_id});
    } else if (const BudgetHold hold =
                   BudgetHoldOn(context.snapshot, pod_id, traits, context.rules);
               hold != BudgetHold::kNone) {
      candidate.pod_reasons.push_back(
          {hold == BudgetHold::kSeveral ? codes::kSeveralBudgets : codes::kBudget, pod_id});
    }
  }
  std::ranges::stable_partition(candidate.pod_reasons, [](const UnremovableCode& each) {
    return each.code == codes::kDoNotDisrupt;
  });
  candidate.is_empty =
      context.rules.judges_emptiness_by_cost ? candidate.cost == 1 : !candidate.has_movable_pods;
  if (!host.claim || host.pool == nullptr) return candidate;

  const NodePool& spec = host.pool->spec;
  candidate.rank = context.rules.orders_by_ratio
                       ? candidate.price / candidate.cost
                       : -cost_of_all_pods * ShareOfLifeLeft(*host.claim, state.now().time);
  candidate.is_consolidatable =
      !spec.replicas && spec.consolidate_after && host.claim->initialized && !state.IsFresh(id);
  candidate.has_grace_period = host.claim->grace_period.has_value();
  candidate.drift = DriftOf(state, id);
  candidate.policy_reasons = PolicyReasonsOf(state, candidate);
  return candidate;
}

}  // namespace plimsoll::karpenter
