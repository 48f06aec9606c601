#include <plimsoll/engine/scaledown/minimums.h>

namespace plimsoll {

Minimums::Minimums(const Snapshot& snapshot, const NodeSet& counted,
                   const AutoscalerOptions& options)
    : snapshot_(snapshot), gone_(snapshot.cluster().groups.size()) {
  for (const ResourceTotal& limit : ResourceTotalsOf(snapshot.dictionary(), options)) {
    if (limit.bounds.min == 0) continue;
    Floor& floor = floors_.emplace_back(Floor{limit});
    for (const NodeId node : counted) {
      floor.present += limit.UseOf(snapshot.dictionary(), snapshot.node(node));
    }
  }
}

bool Minimums::GroupForbids(NodeId node) const {
  const NodeGroupId id = snapshot_.node(node).group;
  return id && snapshot_.group(id).size - gone_[id] <= snapshot_.group(id).min_size;
}

std::vector<ResourceTotal> Minimums::TotalsForbidding(NodeId node) const {
  std::vector<ResourceTotal> forbidding;
  for (const auto& [limit, present] : floors_) {
    const std::int64_t use = limit.UseOf(snapshot_.dictionary(), snapshot_.node(node));
    if (use == 0 || present - use >= limit.bounds.min) continue;
    forbidding.push_back(limit);
    forbidding.back().bounds.min = std::max<std::int64_t>(0, present - use);
  }
  return forbidding;
}

void Minimums::Spend(NodeId node) {
  if (const NodeGroupId group = snapshot_.node(node).group) ++gone_[group];
  for (Floor& floor : floors_) {
    floor.present -= floor.limit.UseOf(snapshot_.dictionary(), snapshot_.node(node));
  }
}

}  // namespace plimsoll
