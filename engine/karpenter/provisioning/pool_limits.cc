#include <plimsoll/engine/karpenter/provisioning/pool_limits.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/scheduler.go.
namespace plimsoll::karpenter {

PoolLimits::PoolLimits(const ClusterState& state, std::span<const HostId> leaving) : state_(state) {
  const Context& context = state.context();
  bool has_limits = false;
  for (const Pool& pool : state.pools().all) {
    left_.push_back(
        {pool.spec.limits, context.rules.limits_nodes ? pool.spec.node_limit : std::nullopt});
    has_limits |= !pool.spec.limits.empty() || pool.spec.node_limit;
  }
  if (!has_limits) return;

  const auto count = [&](const Host& host, std::int64_t sign) {
    if (host.pool == nullptr || host.is_deleting) return;
    Left& left = left_[state.pools().IndexOf(*host.pool)];
    if (left.nodes) *left.nodes -= sign;
    for (Amount& each : left.resources)
      each.value -= sign * AmountOf(context.dictionary[host.capacity], each.resource);
  };
  for (const Host& host : state.hosts()) count(host, +1);
  for (const HostId id : leaving) count(state[id], -1);
}

TypeSet PoolLimits::TypesWithin(const Pool& pool, FitStatus& reached) const {
  const Dictionary& dictionary = state_.context().dictionary;
  const Left& left = left_[state_.pools().IndexOf(pool)];
  if (left.nodes && *left.nodes <= 0) {
    reached = {FitStatus::Type::kLimit};
    return TypeSet(pool.offered->size());
  }
  TypeSet types = pool.types;
  for (const Amount& limit : left.resources) {
    types.KeepIf([&](TypeId type) {
      const bool is_within =
          AmountOf(dictionary[(*pool.offered)[type].capacity], limit.resource) <= limit.value;
      if (!is_within) reached = {.type = FitStatus::Type::kLimit, .resource = limit.resource};
      return is_within;
    });
  }
  return types;
}

// A new claim takes nothing off the limit on nodes, so one pass can overshoot that one.
void PoolLimits::Spend(const Pool& pool, const TypeSet& types) {
  const Dictionary& dictionary = state_.context().dictionary;
  for (Amount& limit : left_[state_.pools().IndexOf(pool)].resources) {
    std::int64_t most = 0;
    types.ForEach([&](TypeId type) {
      most = std::max(most, AmountOf(dictionary[(*pool.offered)[type].capacity], limit.resource));
    });
    limit.value -= most;
  }
}

}  // namespace plimsoll::karpenter
