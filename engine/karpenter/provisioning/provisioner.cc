#include <cstdint>
#include <limits>

#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

// Follows karpenter/pkg/controllers/provisioning/provisioner.go and
// pkg/controllers/static/provisioning/controller.go.
namespace plimsoll::karpenter {

std::string WhyIgnored(Context& context, PodId id) {
  const Pod& pod = context.snapshot.pod(id);
  if (pod.pinned_node) return "names the node that it must run on";
  const std::string& why = context.pods.RulesOf(pod.cohort).ignored;
  return why.empty() ? WhyClaimsAreUnusable(context.snapshot.cluster(), pod, context.rules) : why;
}

bool IsUnschedulable(Context& context, PodId id) {
  const Pod& pod = context.snapshot.pod(id);
  if (pod.state != Pod::State::kPending || pod.node_name || !pod.status) return false;
  const PodStatus status = context.snapshot.status(id);
  const PodTraits& traits = context.pods.TraitsOf(pod.cohort);
  return status.verdict == PodStatus::Verdict::kUnschedulable && !status.nominated_node &&
         !traits.is_of_daemon_set && !traits.is_of_node;
}

void AddLeavingPods(const ClusterState& state, HostId host, PodList& pods) {
  Context& context = state.context();
  for (const PodId id : state.PodsOn(host)) {
    const Pod& pod = context.snapshot.pod(id);
    const PodTraits& traits = context.pods.TraitsOf(pod.cohort);
    if (!IsMovable(pod, traits)) continue;
    const bool never_leaves =
        IsProtected(pod, traits, state.now().time) ||
        BudgetHoldOn(context.snapshot, id, traits, context.rules) >= BudgetHold::kForEver;
    if (!never_leaves || !context.rules.leaves_out_pods_that_never_leave) pods.push_back(id);
  }
}

PodList WaitingPods(const ClusterState& state) {
  Context& context = state.context();
  PodList pods;
  for (const PodId pod : context.snapshot.pending_pods()) {
    if (IsUnschedulable(context, pod) && WhyIgnored(context, pod).empty()) pods.push_back(pod);
  }
  for (const HostId host : state.hosts().ids()) {
    if (state[host].is_deleting) AddLeavingPods(state, host, pods);
  }
  return pods;
}

namespace {

std::vector<NewClaim> StaticClaims(const ClusterState& state) {
  std::vector<NewClaim> claims;
  if (!state.context().options.KeepsStaticPools()) return claims;
  for (const Pool& pool : state.pools().all) {
    if (!pool.spec.replicas || !pool.spec.is_ready) continue;
    std::int64_t missing = *pool.spec.replicas;
    std::int64_t allowed = pool.spec.node_limit.value_or(std::numeric_limits<int>::max());
    for (const Host& host : state.hosts()) {
      if (host.pool != &pool || !host.claim) continue;
      --allowed;
      if (!host.is_deleting) --missing;
    }
    if (const std::int64_t count = std::min(missing, allowed); count > 0)
      claims.insert(claims.end(), count, ClaimOfTemplate(pool));
  }
  return claims;
}

}  // namespace

Pass RunProvisioning(const ClusterState& state, bool explains) {
  DomainCounter counter(state);
  Pass pass = RunPass(counter, WaitingPods(state), {.explains = explains});
  std::ranges::copy(StaticClaims(state), std::back_inserter(pass.claims));
  return pass;
}

}  // namespace plimsoll::karpenter
