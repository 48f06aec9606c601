#include <limits>

#include <plimsoll/engine/scaleup/growth_limits.h>

namespace plimsoll {

Obstacle GrowthLimits::ObstacleTo(NodeGroupId group) const {
  using enum Obstacle::Type;
  const std::optional<NodeTemplate>& node_template = templates_[group];
  if (!cloud_.CanBoot(group)) return {kCannotBoot};
  if (!state_.groups[group].healthy) return {kUnhealthy};
  if (!node_template) return {kNoTemplate};
  if (snapshot_.group(group).size >= snapshot_.group(group).max_size) return {kAtMaximum};
  const ResourceBudget::Allowance allowance = budget_.For(node_template->node);
  return allowance.nodes == 0 ? Obstacle{kLimit, allowance.flag} : Obstacle{};
}

int GrowthLimits::RoomInCluster() const {
  if (options_.max_nodes_total <= 0) return std::numeric_limits<int>::max();
  return std::max(0, options_.max_nodes_total - state_.node_count);
}

int GrowthLimits::ForEstimate(std::span<const NodeGroupId> groups) const {
  std::int64_t room = 0;
  for (const NodeGroupId id : groups)
    room += snapshot_.group(id).max_size - snapshot_.group(id).size;
  if (options_.max_nodes_per_scaleup != 0) {
    room = std::min<std::int64_t>(room, options_.max_nodes_per_scaleup);
  }
  return static_cast<int>(std::min<std::int64_t>(room, RoomInCluster()));
}

ResourceBudget::Allowance GrowthLimits::Cap(int count, const Node& node) const {
  return std::ranges::min(
      {ResourceBudget::Allowance{count}, {RoomInCluster(), "--max-nodes-total"}, budget_.For(node)},
      {}, &ResourceBudget::Allowance::nodes);
}

std::vector<Increase> GrowthLimits::ToMinimumSizes() const {
  std::vector<Increase> increases;
  for (const NodeGroupId id : snapshot_.groups()) {
    const NodeGroup& group = snapshot_.group(id);
    const std::optional<NodeTemplate>& node_template = templates_[id];
    if (group.size >= group.min_size || !node_template || ObstacleTo(id)) continue;
    // The autoscaler holds each group to the limits alone, as if it were the whole cluster.
    int count = std::min(group.min_size - group.size, budget_.For(node_template->node).nodes);
    if (options_.max_nodes_total > 0)
      count = std::min(count, options_.max_nodes_total - group.size);
    if (count > 0) increases.push_back({id, group.size, group.size + count});
  }
  return increases;
}

}  // namespace plimsoll
