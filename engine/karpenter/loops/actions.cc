#include <algorithm>
#include <chrono>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/provisioning/launch.h>

// Follows karpenter/pkg/controllers/disruption/queue.go and pkg/controllers/node/termination/.
namespace plimsoll::karpenter {
namespace {

// A node that is not initialized by this age is taken to be stuck. Karpenter leaves it as it is.
constexpr Duration kLongestStart = std::chrono::minutes(10);

DrainPolicy PolicyFor(const ClusterState& state, std::span<const HostId> hosts,
                      EvictionCause cause) {
  Context& context = state.context();
  DrainPolicy policy{.cause = cause,
                     .taint = context.keys.disrupted,
                     .eviction_timeout = std::chrono::years(100),
                     .on_timeout = DrainPolicy::OnTimeout::kLeaveUnschedulable,
                     .drains_all_at_once = true,
                     .spares_tolerating_pods = true};
  policy.why_protected = [&context](PodId pod, Time now) -> std::string {
    const bool is_protected =
        IsProtected(context.snapshot.pod(pod), context.pods.TraitsOf(pod), now);
    return is_protected
               ? fmt::format("{} has the annotation {}", context.snapshot.cluster().NameOf(pod),
                             kDoNotDisruptAnnotation)
               : "";
  };
  for (const HostId id : hosts) {
    const std::optional<Duration> grace_period = state[id].claim.value().grace_period;
    if (!grace_period) continue;
    policy.eviction_timeout = std::min(policy.eviction_timeout, *grace_period);
    policy.on_timeout = DrainPolicy::OnTimeout::kDeletePods;
  }
  return policy;
}

NodeId Marked(const ClusterState& state, HostId host, std::string_view reason) {
  Context& context = state.context();
  const NodeId id = state[host].node;
  SetAnnotation(context.snapshot, id, context.keys.disruption_reason,
                context.dictionary.Intern(reason));
  return id;
}

std::string WhyDisrupted(const ClusterState& state, const Command& command,
                         std::span<const Offering> replacements) {
  if (command.method == Method::kEmptiness) return "it is empty";
  if (const auto drift = DriftOf(state, command.move.hosts.front());
      drift && ReasonOf(command.method) == Reason::kDrifted)
    return fmt::format("it has drifted ({})", drift->reason);
  if (replacements.empty()) return "its pods fit on other nodes";
  const Dictionary& dictionary = state.context().dictionary;
  return fmt::format("one {} is cheaper",
                     dictionary[InstanceTypeOf(dictionary, replacements.front().node)]);
}

void AddStaticSurplus(const ClusterState& state, std::vector<Disruption>& deletions) {
  for (const Pool& pool : state.pools().all) {
    if (!pool.spec.replicas || !state.context().options.KeepsStaticPools()) continue;
    std::vector<std::tuple<bool, double, HostId>> order;
    for (const HostId id : state.hosts().ids()) {
      if (state[id].pool != &pool || !state[id].claim || !state[id].node || state[id].is_deleting)
        continue;
      const Candidate candidate = CandidateOf(state, id);
      order.emplace_back(!candidate.pod_reasons.empty(), candidate.cost, id);
    }
    std::ranges::sort(order);
    for (int i = 0; i < std::ssize(order) - *pool.spec.replicas; ++i)
      deletions.push_back(ForcedDeletion(state, std::get<HostId>(order[i]),
                                         EvictionCause::kScaleDown,
                                         "its NodePool has fewer replicas"));
  }
}

}  // namespace

std::optional<Node> NodeOfClaim(const ClusterState& state, const NewClaim& claim) {
  Context& context = state.context();
  const std::optional<Launch> launch = ChooseLaunch(context, claim);
  if (!launch) return std::nullopt;
  if (launch->offerings->market.capacity_type == context.keys.spot &&
      claim.pool->spec.provider->cloud == CloudProvider::kAws) {
    context.snapshot.notes().Assume(
        "Karpenter's spot launches get the cheapest offering. EC2 also weighs its spare capacity, "
        "so their cost is a lower bound.");
  }
  return BootedNode(context, claim, *launch);
}

std::vector<ScaleUpRequest> RequestsFor(const ClusterState& state,
                                        std::span<const NewClaim> claims) {
  const Dictionary& dictionary = state.context().dictionary;
  std::vector<ScaleUpRequest> requests;
  for (const NewClaim& claim : claims) {
    const std::optional<Node> node = NodeOfClaim(state, claim);
    if (!node) continue;
    const std::string purpose =
        claim.pods.empty() ? "its replicas" : Counted(std::ssize(claim.pods), "pod");
    requests.push_back(
        {*node, 1,
         fmt::format("one {} for {}", dictionary[InstanceTypeOf(dictionary, *node)], purpose)});
  }
  return requests;
}

Disruption DisruptionFor(const ClusterState& state, const Command& command) {
  const Reason reason = ReasonOf(command.method);
  Disruption disruption{.policy =
                            PolicyFor(state, command.move.hosts,
                                      reason == Reason::kDrifted ? EvictionCause::kDrifted
                                                                 : EvictionCause::kScaleDown)};
  for (const NewClaim& claim : command.move.replacements)
    disruption.replacements.push_back(
        state.context().cloud.OfferingOf(NodeOfClaim(state, claim).value()));
  disruption.reason = WhyDisrupted(state, command, disruption.replacements);
  for (const HostId host : command.move.hosts)
    disruption.nodes.push_back(Marked(state, host, NameOf(reason)));
  return disruption;
}

Disruption ForcedDeletion(const ClusterState& state, HostId host, EvictionCause cause,
                          std::string reason) {
  return {.nodes = {Marked(state, host, CauseName(cause))},
          .reason = std::move(reason),
          .policy = PolicyFor(state, {&host, 1}, cause)};
}

std::vector<Disruption> ForcedDeletions(const ClusterState& state, bool repeats) {
  const Context& context = state.context();
  std::vector<Disruption> deletions;
  for (const HostId id : state.hosts().ids()) {
    const Host& host = state[id];
    if (!host.claim || !host.node || (host.is_draining && !repeats)) continue;
    const NodeGroupId group = context.snapshot.node(host.node).group;
    if (state.now().time >= host.claim->ExpiryTime()) {
      deletions.push_back(ForcedDeletion(state, id, EvictionCause::kExpired, "it has expired"));
    } else if (group && context.snapshot.group(group).closed) {
      deletions.push_back(
          ForcedDeletion(state, id, EvictionCause::kDrained, "its NodePool was deleted"));
    } else if (host.is_deleting) {
      deletions.push_back(
          ForcedDeletion(state, id, EvictionCause::kScaleDown, "it is already being deleted"));
    }
  }
  AddStaticSurplus(state, deletions);
  return deletions;
}

std::vector<Node> TakeLaunchesUnderWay(const ClusterState& state) {
  Context& context = state.context();
  Snapshot& snapshot = context.snapshot;
  std::vector<Node> nodes;
  std::vector<Symbol> taken;
  for (const Host& host : state.hosts()) {
    if (host.is_initialized || !host.claim || !host.claim->name) continue;
    const bool is_stuck = host.node && state.now().time - host.claim->created > kLongestStart;
    if (is_stuck && !host.is_deleting) {
      snapshot.notes().Warn(fmt::format(
          "{} is not initialized after {}, and is taken to stay so. Karpenter counts on it for "
          "pending pods all the same.",
          snapshot.cluster().NameOf(host.node),
          FormatDuration(
              std::chrono::floor<std::chrono::minutes>(state.now().time - host.claim->created))));
    }
    if (is_stuck || (host.node && host.is_deleting)) continue;
    // Plimsoll's annotations take the place of the NodeClaim.
    taken.push_back(host.claim->name);
    if (host.is_deleting || host.pool == nullptr) continue;
    Node& node = nodes.emplace_back(host.node ? snapshot.node(host.node) : host.claim->node);
    node.labels = host.labels;
    node.taints = host.taints;
    node.capacity = host.capacity;
    node.allocatable = host.allocatable;
    CompleteNode(context, *host.pool, node);
  }
  // The pods of a claim that was never launched are still pending, and get another.
  for (const NodeClaim* claim : context.claims.Read()) {
    if (!claim->provider_id) taken.push_back(claim->name);
  }
  for (const Symbol name : taken) snapshot.EraseObject({Kind::kNodeClaim, symbols::kEmpty, name});
  return nodes;
}

}  // namespace plimsoll::karpenter
