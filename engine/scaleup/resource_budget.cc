#include <limits>

#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/scaleup/resource_budget.h>

namespace plimsoll {

ResourceBudget::ResourceBudget(const Snapshot& snapshot, const ClusterState& state,
                               const Templates& templates, const AutoscalerOptions& options)
    : dictionary_(snapshot.dictionary()),
      limits_{{"--cores-total", kCpu, {}, options.cores_total.max},
              {"--memory-total", kMemory, {}, options.memory_total_gib.max * kGibibyte}} {
  for (const NamedBounds& total : options.gpu_totals) {
    if (const Symbol type = dictionary_.Find(total.name)) {
      limits_.push_back({"--gpu-total", kGpu, type, total.bounds.max});
    }
  }
  std::erase_if(limits_, [](const Limit& limit) { return limit.left == 0; });  // 0 is no limit.

  for (const NodeGroupId group : snapshot.groups()) {
    if (const auto& made = templates[group]) Spend(made->node, snapshot.group(group).size);
  }
  for (const NodeId node : state.usable_without_group) Spend(snapshot.node(node), 1);
}

std::int64_t ResourceBudget::UseOf(const Limit& limit, const Node& node) const {
  if (limit.gpu_type && GpuTypeOf(dictionary_, node.labels) != limit.gpu_type) return 0;
  const std::int64_t amount = AmountOf(dictionary_[node.capacity], limit.resource);
  return limit.resource == kCpu ? (amount + 999) / 1000 : amount;
}

void ResourceBudget::Spend(const Node& node, std::int64_t count) {
  for (Limit& limit : limits_) {
    const std::int64_t use = UseOf(limit, node);
    limit.left = use > 0 && count > limit.left / use ? 0 : limit.left - (use * count);
  }
}

ResourceBudget::Allowance ResourceBudget::For(const Node& node) const {
  Allowance allowance{std::numeric_limits<int>::max()};
  for (const Limit& limit : limits_) {
    const std::int64_t use = UseOf(limit, node);
    if (use > 0 && limit.left / use < allowance.nodes) {
      allowance = {static_cast<int>(limit.left / use), limit.flag};
    }
  }
  return allowance;
}

}  // namespace plimsoll
