#include <algorithm>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <plimsoll/engine/karpenter/state/cluster_state.h>

// Follows karpenter/pkg/controllers/state/statenode.go and
// pkg/controllers/provisioning/scheduling/existingnode.go.
namespace plimsoll::karpenter {
namespace {

// Whether a starting node is expected to lose the taint without anyone's help.
bool IsPassing(const Taint& taint, const Dictionary& dictionary, const Rules& rules) {
  const std::string_view key = dictionary[taint.key];
  if (key.starts_with("readiness.k8s.io/")) return rules.passes_readiness_taints;
  if (key == "node.kubernetes.io/not-ready") return taint.effect != Effect::kPreferNoSchedule;
  if (key == "karpenter.sh/unregistered") return taint.effect == Effect::kNoExecute;
  return taint.effect == Effect::kNoSchedule &&
         (taint.key == symbols::kUnreachable ||
          key == "node.cloudprovider.kubernetes.io/uninitialized");
}

// What the node reports, with what was expected of it for each resource that it lacks.
AmountsId Completed(AmountsId reported, AmountsId expected, Dictionary& dictionary) {
  Amounts amounts = dictionary[reported];
  std::erase_if(amounts, [](const Amount& each) { return each.value == 0; });
  for (const Amount& each : dictionary[expected]) {
    if (AmountOf(amounts, each.resource) == 0) amounts.push_back(each);
  }
  std::ranges::sort(amounts, {}, &Amount::resource);
  return dictionary.Intern(std::move(amounts));
}

}  // namespace

ClusterState::ClusterState(Context& context, Present now, const Memory& memory)
    : context_(context),
      now_(now),
      pools_(context.pools.Read(memory.avoided_offerings)),
      by_node_(context.snapshot.cluster().nodes.size()) {
  const Snapshot& snapshot = context.snapshot;
  absl::flat_hash_map<Symbol, const NodeClaim*> without_node;
  for (const NodeClaim* claim : context.claims.Read()) {
    if (claim->provider_id) without_node[claim->provider_id] = claim;
    has_unlaunched_claim_ |= !claim->provider_id;
  }
  hosts_.reserve(snapshot.nodes().Count());
  for (const NodeId id : snapshot.nodes()) {
    const auto found = without_node.extract(snapshot.node(id).provider_id);
    AddNode(id, found ? *found.mapped() : ClaimOfOwnNode(snapshot.node(id), context.keys), memory);
  }
  for (const NodeClaim* claim : context.claims.Read()) {
    if (without_node.contains(claim->provider_id)) AddMachine(*claim);
  }
  for (const NodeGroupId group : snapshot.groups()) {
    for (const Cloud::Machine& machine : context.cloud.BootingIn(group)) {
      if (std::optional<NodeClaim> claim = ClaimOfOwnNode(machine.offering.node, context.keys))
        AddMachine(*claim);
    }
  }

  // Hosts are large, so sort their keys.
  std::vector<std::tuple<bool, bool, std::string_view, HostId>> order;
  order.reserve(hosts_.size());
  for (const HostId id : hosts_.ids()) {
    const std::string_view name = context.dictionary[hosts_[id].name];
    order.emplace_back(!hosts_[id].is_initialized, name.empty(), name, id);
  }
  std::ranges::sort(order);
  IdVector<HostId, Host> unordered = std::exchange(hosts_, {});
  hosts_.reserve(order.size());
  width_ = context.dictionary.resource_count();  // Reading the NodeClaims may have added some.
  room_.resize(order.size() * width_);
  absl::flat_hash_map<std::pair<LabelSetId, TaintsId>, HostClassId> classes;
  for (const auto& key : order) {
    const HostId id = hosts_.Add(std::move(unordered[std::get<HostId>(key)]));
    if (hosts_[id].node) by_node_[hosts_[id].node] = id;
    hosts_[id].host_class =
        classes.try_emplace({hosts_[id].labels, hosts_[id].taints}, classes.size()).first->second;
    MeasureRoom(id);
  }
  host_class_count_ = classes.size();
}

void ClusterState::AddNode(NodeId id, std::optional<NodeClaim> claim, const Memory& memory) {
  const Node& node = context_.snapshot.node(id);
  const Dictionary& dictionary = context_.dictionary;
  const Keys& keys = context_.keys;
  Host host{.node = id,
            .claim = claim,
            .name = node.name,
            .hostname = node.hostname,
            .labels = node.labels,
            .taints = node.taints,
            .capacity = node.capacity,
            .allocatable = node.allocatable};
  if (claim) {
    const LabelSet& labels = dictionary[node.labels];
    host.is_initialized = labels.Get(keys.initialized) == symbols::Of("true");
    if (labels.Get(keys.registered) != symbols::Of("true")) {
      host.name = claim->name;
      host.hostname = {};
      host.labels = claim->node.labels;
      host.taints = claim->node.taints;
    }
    if (!host.is_initialized) ExpectStarted(host);
    // The taint goes when a command is given up.
    host.is_draining = HasTaint(dictionary[node.taints], keys.disrupted.key) &&
                       dictionary[node.annotations].Get(keys.disruption_reason);
    host.is_deleting =
        host.is_draining || (node.group && context_.snapshot.group(node.group).closed);
  } else {
    host.is_deleting = node.deleted != kNoTime;
  }
  Add(std::move(host), memory.nodes.Has(id) ? memory.nodes[id] : Memory::OfNode());
}

void ClusterState::AddMachine(NodeClaim claim) {
  claim.initialized.reset();
  const Node& node = claim.node;
  Add({.claim = claim,
       .name = claim.name,
       .labels = node.labels,
       .taints = node.taints,
       .capacity = node.capacity,
       .allocatable = node.allocatable,
       .is_initialized = false},
      {});
}

void ClusterState::Add(Host host, Memory::OfNode remembered) {
  if (!host.hostname) host.hostname = host.name;
  host.pool = pools_->Find(context_.dictionary[host.labels].Get(context_.keys.pool));
  host.is_nominated = !now_.HasReached(remembered.nominated_until);
  if (const std::optional<NodeClaim>& claim = host.claim) {
    // A node that Plimsoll has launched counts only once its drain begins. Otherwise, with a short
    // enough expiry, a pass would replace each new node before any is drained.
    const bool has_expired = claim->name && now_.time >= claim->ExpiryTime();
    host.is_deleting |=
        claim->is_deleted || claim->is_terminating || claim->is_disrupted || has_expired;
    const Duration wait =
        host.pool != nullptr ? host.pool->spec.consolidate_after.value_or(Duration()) : Duration();
    const Time last_event = std::max(claim->last_pod_event, remembered.last_pod_event);
    if (claim->initialized && wait > Duration())
      host.fresh_until = (last_event != kNoTime ? last_event : *claim->initialized) + wait;
  }
  hosts_.Add(std::move(host));
}

void ClusterState::ExpectStarted(Host& host) {
  Dictionary& dictionary = context_.dictionary;
  const NodeClaim& claim = host.claim.value();
  Taints taints = dictionary[host.taints];
  std::erase_if(taints, [&](const Taint& taint) {
    const auto is_same = [&](const Taint& other) {
      return other.key == taint.key && other.effect == taint.effect;
    };
    return IsPassing(taint, dictionary, context_.rules) ||
           std::ranges::any_of(dictionary[claim.startup_taints], is_same);
  });
  host.taints = dictionary.Intern(std::move(taints));
  host.capacity = Completed(host.capacity, claim.node.capacity, dictionary);
  host.allocatable = Completed(host.allocatable, claim.node.allocatable, dictionary);
}

const PodList& ClusterState::PodsOn(HostId id) const {
  static const PodList kNone;
  return hosts_[id].node ? context_.snapshot.PodsOn(hosts_[id].node) : kNone;
}

RequirementsId ClusterState::WithHostname(RequirementsId requirements, HostId id) const {
  // A machine that has no name yet gets one that no pod can know.
  Symbol name(symbols::kFirstNameless + (symbols::kFirstNameless / 2) + id.index());
  if (hosts_.Has(id) && hosts_[id].hostname) name = hosts_[id].hostname;
  return context_.table.Add(requirements,
                            context_.table.Of(symbols::kHostname, ValueSet::Of(name)));
}

void ClusterState::MeasureRoom(HostId id) {
  Host& host = hosts_[id];
  const Snapshot& snapshot = context_.snapshot;
  const Dictionary& dictionary = context_.dictionary;
  RequirementTable& table = context_.table;
  const std::span<std::int64_t> room = std::span(room_).subspan(id.index() * width_, width_);
  absl::InlinedVector<std::int64_t, 24> kept_for_daemons(width_);
  const auto add = [](auto& row, const Amounts& amounts, int sign) {
    for (const auto& [resource, value] : amounts) row[resource.index()] += sign * value;
  };

  add(room, dictionary[host.allocatable], +1);
  const RequirementsId labels = table.Of(host.labels);
  for (const Daemon& daemon : pools_->daemons) {
    const RequirementsId wanted = daemon.alternatives.front();
    if (FirstRepelling(dictionary[host.taints], dictionary[daemon.tolerations]) == nullptr &&
        table.Admits(NamesHostname(table, wanted) ? WithHostname(labels, id) : labels, wanted,
                     Unset::kIsMissing)) {
      add(kept_for_daemons, daemon.traits->requests, +1);
    }
  }
  for (const PodId pod : PodsOn(id)) {
    const PodTraits& traits = context_.pods.TraitsOf(pod);
    add(room, traits.requests, -1);
    if (traits.is_of_daemon_set) add(kept_for_daemons, traits.requests, -1);
    host.ports.insert(host.ports.end(), traits.ports.begin(), traits.ports.end());
    if (traits.has_claims) AddAttachments(snapshot.cluster(), snapshot.pod(pod), host.attachments);
  }
  for (std::size_t i = 0; i < width_; ++i)
    room[i] -= std::max<std::int64_t>(kept_for_daemons[i], 0);

  host.takes_pods =
      !host.is_deleting && std::ranges::min(room) >= 0 &&
      !(host.node && ExceedsLimits(host.attachments, dictionary[snapshot.node(host.node).drivers]));
}

}  // namespace plimsoll::karpenter
