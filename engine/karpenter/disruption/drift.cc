#include <algorithm>
#include <array>
#include <chrono>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/disruption/drift.h>

// Follows karpenter/pkg/controllers/nodeclaim/disruption/drift.go.
namespace plimsoll::karpenter {
namespace {

bool IsOffered(const InstanceTypes& offered, const Node& node, const Keys& keys) {
  const TypeId type = offered.Find(InstanceTypeOf(keys.dictionary, node));
  const Symbol zone = ZoneOf(keys.dictionary, node);
  const Symbol capacity_type = LabelOf(keys.dictionary, node, keys.capacity_type);
  // A reserved machine goes on as an on-demand one when its reservation ends.
  return offered.PriceOf(type, zone, capacity_type) ||
         (capacity_type == keys.reserved && offered.PriceOf(type, zone, keys.on_demand));
}

// The provider's reasons need the cloud, so those in the input are believed, unless the hashes of
// the node class can be compared.
std::string_view ProviderDriftOf(const NodeClaim& claim, const Pool& pool, const Keys& keys) {
  constexpr auto kOwnReasons = std::to_array<std::string_view>(
      {"NodePoolDrifted", "RequirementsDrifted", "InstanceTypeNotFound"});
  const Dictionary& dictionary = keys.dictionary;
  const Symbol hash = dictionary[claim.node.annotations].Get(keys.class_hash);
  const bool are_comparable =
      pool.class_hash && (hash || dictionary[pool.class_hash].starts_with(kAppliedClassHashPrefix));
  if (are_comparable && hash != pool.class_hash) return "NodeClassDrift";
  const std::string_view reported = dictionary[claim.drift_reason];
  return std::ranges::count(kOwnReasons, reported) > 0 ||
                 (are_comparable && reported == "NodeClassDrift")
             ? ""
             : reported;
}

}  // namespace

std::optional<Drift> DriftOf(const ClusterState& state, HostId id) {
  const Host& host = state[id];
  if (!host.claim || !host.claim->is_launched || host.pool == nullptr) return std::nullopt;
  Context& context = state.context();
  const NodeClaim& claim = *host.claim;
  const Pool& pool = *host.pool;
  const Time now = state.now().time;
  const Time since = claim.drift_reason ? claim.drifted_since : now;

  const LabelSet& annotations = context.dictionary[claim.node.annotations];
  const Symbol hash = annotations.Get(context.keys.pool_hash);
  if (hash && hash != pool.spec.hash &&
      context.dictionary[annotations.Get(context.keys.pool_hash_version)] == kHashVersion)
    return Drift{"NodePoolDrifted", since};
  if (context.table.ConflictOf(context.table.Of(claim.node.labels), pool.spec.requirements,
                               Unset::kIsMissing))
    return Drift{"RequirementsDrifted", since};

  const bool is_spared =
      context.rules.spares_young_unknown_types && now - claim.created <= std::chrono::hours(1);
  if (context.rules.drifts_on_unknown_type && !is_spared && pool.offered->size() > 0 &&
      !IsOffered(*pool.offered, claim.node, context.keys))
    return Drift{"InstanceTypeNotFound", since};
  const std::string_view reason = ProviderDriftOf(claim, pool, context.keys);
  return reason.empty() ? std::nullopt : std::optional(Drift{reason, since});
}

}  // namespace plimsoll::karpenter
