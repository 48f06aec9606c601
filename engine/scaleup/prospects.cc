#include <plimsoll/engine/scaleup/prospects.h>

namespace plimsoll {

std::vector<std::vector<Prospect>> ProspectsOf(Snapshot& snapshot, PredicateChecker& checker,
                                               const Templates& templates,
                                               const GrowthLimits& limits,
                                               std::span<const PodId> pods) {
  std::vector<std::vector<Prospect>> prospects(pods.size());
  for (const NodeGroupId group : snapshot.groups()) {
    const std::optional<NodeTemplate>& node_template = templates[group];
    Prospect prospect{group, node_template ? node_template->node : Node(),
                      limits.ObstacleTo(group)};
    if (!prospect.obstacle && limits.Cap(1, prospect.node).nodes == 0) {
      prospect.obstacle = {Obstacle::Type::kLimit, limits.Cap(1, prospect.node).flag};
    }
    const Snapshot::Trial trial(snapshot);
    const NodeId node = node_template ? node_template->AddCopyTo(snapshot) : NodeId();
    for (std::size_t i = 0; i < pods.size(); ++i) {
      if (node) prospect.misfit = DescribeMisfit(snapshot, checker.FitOf(pods[i]), pods[i], node);
      prospects[i].push_back(prospect);
    }
  }
  return prospects;
}

}  // namespace plimsoll
