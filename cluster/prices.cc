#include <plimsoll/cluster/prices.h>
#include <plimsoll/cluster/providers.h>

namespace plimsoll {

Price PriceOf(const Cluster& cluster, const Node& node, const Rates& rates) {
  const NodeGroup* group = node.group ? &cluster.groups[node.group] : nullptr;
  if (group != nullptr && group->hourly_price) return {*group->hourly_price};

  const Amounts& capacity = cluster.dictionary[node.capacity];
  const Amounts& size = capacity.empty() ? cluster.dictionary[node.allocatable] : capacity;
  const auto units = [&](ResourceId resource, std::int64_t unit) {
    return static_cast<double>(AmountOf(size, resource)) / static_cast<double>(unit);
  };
  const double on_demand = (units(kCpu, 1000) * rates.core) +
                           (units(kMemory, kGibibyte) * rates.gibibyte) +
                           (units(kGpu, 1) * rates.gpu);
  const bool spot = (group != nullptr && group->spot) || IsSpot(cluster.dictionary, node);
  return {on_demand * (spot ? rates.spot_factor : 1), true};
}

}  // namespace plimsoll
