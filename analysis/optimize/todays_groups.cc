#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/analysis/optimize/shortlist.h>
#include <plimsoll/analysis/optimize/todays_groups.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {
namespace {

std::map<std::string, std::vector<NodeId>> NodesByPool(const Cluster& cluster) {
  std::map<std::string, std::vector<NodeId>> pools;
  for (const NodeId id : cluster.nodes.ids()) {
    const Node& node = cluster.nodes[id];
    if (!node.removed && node.group)
      pools[PoolNameOf(cluster.dictionary, cluster.groups[node.group])].push_back(id);
  }
  return pools;
}

results::Optimize::NodeGroup RowOfTodaysPool(const Snapshot& snapshot, const Rates& rates,
                                             const std::vector<NodeId>& members) {
  const Cluster& cluster = snapshot.cluster();
  const Dictionary& dictionary = cluster.dictionary;
  results::Optimize::NodeGroup row;
  std::set<std::string_view> types;
  std::set<std::string> zones;
  for (const NodeId id : members) {
    const Node& node = snapshot.node(id);
    types.insert(dictionary[InstanceTypeOf(dictionary, node)]);
    if (const Symbol zone = ZoneOf(dictionary, node)) zones.emplace(dictionary[zone]);
    row.set_hourly_cost(row.hourly_cost() + PriceOf(cluster, node, rates).hourly);
  }
  const Node& first = snapshot.node(members.front());
  row.set_instance_type(fmt::to_string(fmt::join(types, ", ")));
  row.mutable_zones()->Assign(zones.begin(), zones.end());
  row.set_capacity_type(IsSpot(cluster, first) ? "spot" : "on-demand");
  row.set_autoscaler(snapshot.group(first.group).autoscaler);
  for (const Taint& taint : dictionary[first.taints]) {
    row.add_taints(fmt::format("{}={}:{}", dictionary[taint.key], dictionary[taint.value],
                               kEffectNames.at(static_cast<std::size_t>(taint.effect))));
  }
  row.set_size(static_cast<int>(members.size()));
  row.set_settled_size(row.size());
  SetUtilization(snapshot, members, row);
  return row;
}

}  // namespace

bool AsksForLayout(const OptimizeQuestion& question) {
  return question.headroom > 0 || question.survive != OptimizeQuestion::Survive::kNothing ||
         !question.zones.empty() || question.disk_gib;
}

bool CanKeepTodaysGroups(const Settled& today, const OptimizeQuestion& question) {
  if (AsksForLayout(question)) return false;
  const Cluster& cluster = today.cluster;
  const auto pools = NodesByPool(cluster);
  if (pools.empty() || std::ssize(pools) > question.max_groups.value_or(std::ssize(pools)))
    return false;
  return std::ranges::all_of(cluster.nodes, [&](const Node& node) {
    if (node.removed || !node.group) return true;
    if (const InstanceType* type = CatalogTypeOf(cluster, node))
      return PassesFilters(*type, question);
    return !HasFilters(question) && cluster.groups[node.group].hourly_price.has_value();
  });
}

void KeepTodaysGroups(const Settled& today, const Rates& rates, results::Optimize& result) {
  const Snapshot snapshot(today.cluster);
  result.set_keeps_todays_groups(true);
  result.clear_node_groups();
  for (const auto& [name, members] : NodesByPool(today.cluster))
    (*result.add_node_groups() = RowOfTodaysPool(snapshot, rates, members)).set_node_group(name);
  std::stable_sort(result.mutable_node_groups()->begin(), result.mutable_node_groups()->end(),
                   [](const auto& a, const auto& b) { return a.hourly_cost() > b.hourly_cost(); });

  result.clear_unplaced();
  std::map<std::string, results::Optimize::Omission*> rows;
  for (const results::Plan::Pending& pending : today.plan.pending()) {
    const std::string name =
        pending.workload().empty() ? "Pod/" + pending.pod() : pending.workload();
    results::Optimize::Omission*& row = rows[name];
    if (row == nullptr) row = result.add_unplaced();
    row->set_workload(name);
    row->set_why("it " + pending.why());
    row->set_pod_count(row->pod_count() + 1);
  }
  result.set_settled_pending_count(0);
  result.set_node_count_after(today.plan.node_count_after());
  result.set_node_count_settled(today.plan.node_count_after());
  results::Optimize::Cost& cost = *result.mutable_cost();
  cost.set_hourly_after(today.cost());
  cost.set_hourly_settled(today.cost());
  cost.set_hourly_lower_bound(std::min(cost.hourly_lower_bound(), today.cost()));
  cost.set_estimated(today.plan.cost().estimated());
}

void SetUtilization(const Snapshot& snapshot, std::span<const NodeId> members,
                    results::Optimize::NodeGroup& row) {
  const auto share = [&](ResourceId resource) {
    const auto [allocatable, requested] = snapshot.columns().TotalOf(members, resource);
    return static_cast<double>(requested) /
           static_cast<double>(std::max<std::int64_t>(1, allocatable));
  };
  row.set_cpu_utilization(share(kCpu));
  row.set_memory_utilization(share(kMemory));
}

}  // namespace plimsoll
