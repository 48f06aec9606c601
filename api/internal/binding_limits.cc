#include <fmt/core.h>

#include <plimsoll/api/internal/binding_limits.h>

namespace plimsoll {
namespace {

Setting GroupSizes(const std::string& group, std::int64_t min, std::int64_t max) {
  return {"nodes", fmt::format("{}:{}:{}", min, max, group)};
}

Setting Total(const std::string& flag, std::int64_t min, std::int64_t max) {
  return {flag, flag == "max-nodes-total" ? std::to_string(max) : fmt::format("{}:{}", min, max)};
}

// In the flag's own unit, rounded up.
std::int64_t UseOfTotal(const Cluster& cluster, const std::string& flag) {
  std::int64_t use = 0;
  for (const Node& node : cluster.nodes) {
    if (node.removed) continue;
    const CpuAndMemory size = CpuAndMemoryOf(cluster.dictionary[node.capacity]);
    if (flag == "max-nodes-total") ++use;
    if (flag == "cores-total") use += (size.cpu + 999) / 1000;
    if (flag == "memory-total") use += (size.memory + kGibibyte - 1) / kGibibyte;
  }
  return use;
}

}  // namespace

BindingLimits::BindingLimits(const Cluster& cluster, const AutoscalerOptions& options,
                             const std::vector<std::vector<Prospect>>& prospects) {
  const std::map<std::string_view, Bounds> totals = {
      {"--max-nodes-total", {0, options.max_nodes_total}},
      {"--cores-total", options.cores_total},
      {"--memory-total", options.memory_total_gib}};
  for (const std::vector<Prospect>& of_pod : prospects) {
    for (const auto& [id, node, obstacle, misfit] : of_pod) {
      const NodeGroup& group = cluster.groups[id];
      if (!misfit.empty()) continue;
      if (obstacle.type == Obstacle::Type::kAtMaximum) {
        groups_[group.name] = {group.min_size, group.max_size};
      } else if (const auto total = totals.find(obstacle.flag); total != totals.end()) {
        totals_[std::string(total->first.substr(2))] = total->second;
      }
    }
  }
}

std::vector<Setting> BindingLimits::Lifted() const {
  constexpr std::int64_t kMoreNodes = 10'000;
  constexpr std::int64_t kNoLimit = std::numeric_limits<int>::max();
  std::vector<Setting> settings;
  for (const auto& [name, sizes] : groups_) {
    settings.push_back(GroupSizes(name, sizes.min, std::min(sizes.max + kMoreNodes, kNoLimit)));
  }
  for (const auto& [flag, bounds] : totals_) settings.push_back(Total(flag, bounds.min, kNoLimit));
  return settings;
}

std::vector<Setting> BindingLimits::JustEnoughFor(const Cluster& grown) const {
  std::vector<Setting> settings;
  for (const NodeGroup& group : grown.groups) {
    const auto limited = groups_.find(group.name);
    if (limited != groups_.end() && group.size > limited->second.max) {
      settings.push_back(GroupSizes(group.name, group.min_size, group.size));
    }
  }
  for (const auto& [flag, bounds] : totals_) {
    const std::int64_t use = UseOfTotal(grown, flag);
    if (use > bounds.max) settings.push_back(Total(flag, bounds.min, use));
  }
  return settings;
}

}  // namespace plimsoll
