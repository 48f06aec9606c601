#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/cluster/providers.h>

namespace plimsoll {
namespace {

double Discounted(double list_price, const Rates& rates) {
  return list_price * (1 - (rates.discount_percent / 100));
}

}  // namespace

const InstanceType* CatalogTypeOf(const Cluster& cluster, const Node& node) {
  if (!cluster.catalog) return nullptr;
  const Symbol label = InstanceTypeOf(cluster.dictionary, node);
  return cluster.catalog->Find(label || !node.group ? cluster.dictionary[label]
                                                    : cluster.groups[node.group].instance_type);
}

std::optional<Price> PriceOf(const InstanceType& type, bool spot, const Rates& rates) {
  if (spot && type.spot_usd) return Price{Discounted(*type.spot_usd, rates)};
  if (!type.on_demand_usd) return std::nullopt;
  return Price{Discounted(*type.on_demand_usd * (spot ? rates.spot_factor : 1), rates), spot};
}

Price PriceOf(const Cluster& cluster, const Node& node, const Rates& rates) {
  const NodeGroup* group = node.group ? &cluster.groups[node.group] : nullptr;
  if (group != nullptr && group->hourly_price) return {*group->hourly_price};

  const bool spot = IsSpot(cluster, node);
  if (const InstanceType* type = CatalogTypeOf(cluster, node)) {
    if (const std::optional<Price> listed = PriceOf(*type, spot, rates)) return *listed;
  }

  const Amounts& capacity = cluster.dictionary[node.capacity];
  const Amounts& size = capacity.empty() ? cluster.dictionary[node.allocatable] : capacity;
  const auto units = [&](ResourceId resource, std::int64_t unit) {
    return static_cast<double>(AmountOf(size, resource)) / static_cast<double>(unit);
  };
  const double on_demand = (units(kCpu, 1000) * rates.core) +
                           (units(kMemory, kGibibyte) * rates.gibibyte) +
                           (units(kGpu, 1) * rates.gpu);
  return {Discounted(on_demand * (spot ? rates.spot_factor : 1), rates), true};
}

}  // namespace plimsoll
