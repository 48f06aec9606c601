#include <limits>

#include <plimsoll/engine/scaleup/resource_budget.h>

namespace plimsoll {

ResourceBudget::ResourceBudget(const Snapshot& snapshot, const ClusterState& state,
                               const Templates& templates, const AutoscalerOptions& options)
    : dictionary_(snapshot.dictionary()) {
  for (const ResourceTotal& total : ResourceTotalsOf(dictionary_, options)) {
    if (total.bounds.max > 0) limits_.push_back({total, total.bounds.max});
  }
  for (const NodeGroupId group : snapshot.groups()) {
    if (const auto& made = templates[group]) Spend(made->node, snapshot.group(group).size);
  }
  for (const NodeId node : state.usable_without_group) Spend(snapshot.node(node), 1);
}

void ResourceBudget::Spend(const Node& node, std::int64_t count) {
  for (Limit& limit : limits_) {
    const std::int64_t use = limit.total.UseOf(dictionary_, node);
    limit.left = use > 0 && count > limit.left / use ? 0 : limit.left - (use * count);
  }
}

ResourceBudget::Allowance ResourceBudget::For(const Node& node) const {
  Allowance allowance{std::numeric_limits<int>::max()};
  for (const Limit& limit : limits_) {
    const std::int64_t use = limit.total.UseOf(dictionary_, node);
    if (use > 0 && limit.left / use < allowance.nodes) {
      allowance = {static_cast<int>(limit.left / use), limit.total.flag};
    }
  }
  return allowance;
}

}  // namespace plimsoll
