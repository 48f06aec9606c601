#include <algorithm>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/controllers/zone_health.h>

// Follows kubernetes/pkg/controller/nodelifecycle/node_lifecycle_controller.go.

namespace plimsoll {

ZoneKey ZoneKeyOf(const Snapshot& snapshot, NodeId node) {
  const auto label = [&](Symbol beta_key, Symbol key) {
    const Symbol beta = LabelOf(snapshot.dictionary(), snapshot.node(node), beta_key);
    return beta ? beta : LabelOf(snapshot.dictionary(), snapshot.node(node), key);
  };
  return {label(symbols::kBetaRegion, symbols::kRegion), label(symbols::kBetaZone, symbols::kZone)};
}

ZoneHealth::ZoneHealth(const Snapshot& snapshot) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Symbol excluded = dictionary.Find("node.kubernetes.io/exclude-disruption");
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    if (excluded && LabelOf(dictionary, node, excluded)) continue;
    const bool is_unready = IsUnreachable(dictionary, node) || IsNotReady(dictionary, node);
    Counts& counts = zones_[ZoneKeyOf(snapshot, id)];
    ++counts.nodes;
    counts.unready += is_unready ? 1 : 0;
    has_ready_node_ |= !is_unready;
  }
}

// The numbers are the defaults of kube-controller-manager's --node-eviction-rate,
// --secondary-node-eviction-rate, --unhealthy-zone-threshold and --large-cluster-size-threshold.
std::optional<Duration> ZoneHealth::EvictionInterval(const ZoneKey& zone) const {
  if (IsEveryZoneDown()) return std::nullopt;
  const auto found = zones_.find(zone);
  const auto [nodes, unready] = found != zones_.end() ? found->second : Counts();
  const bool is_mostly_down = unready > 2 && unready < nodes && 100 * unready >= 55 * nodes;
  if (!is_mostly_down) return std::chrono::seconds(10);
  if (nodes > 50) return std::chrono::seconds(100);
  return std::nullopt;
}

}  // namespace plimsoll
