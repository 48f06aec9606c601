#pragma once

#include <span>
#include <vector>

#include <plimsoll/engine/scaleup/cloud.h>
#include <plimsoll/engine/scaleup/loop_report.h>
#include <plimsoll/engine/scaleup/resource_budget.h>

namespace plimsoll {

// How far each group may grow in one loop. Its arguments outlive it.
class GrowthLimits {
 public:
  GrowthLimits(const Snapshot& snapshot, const ClusterState& state, const Templates& templates,
               const Cloud& cloud, const AutoscalerOptions& options)
      : snapshot_(snapshot),
        state_(state),
        templates_(templates),
        cloud_(cloud),
        options_(options),
        budget_(snapshot, state, templates, options) {}

  Obstacle ObstacleTo(NodeGroupId group) const;

  // The most nodes that an estimate may add, for a group and those similar to it.
  int ForEstimate(std::span<const NodeGroupId> groups) const;

  // How much of `count` nodes like `node` the cluster's limits allow, and which cut it, if any.
  ResourceBudget::Allowance Cap(int count, const Node& node) const;

  // For --enforce-node-group-min-size.
  std::vector<Increase> ToMinimumSizes() const;

 private:
  int RoomInCluster() const;

  const Snapshot& snapshot_;
  const ClusterState& state_;
  const Templates& templates_;
  const Cloud& cloud_;
  const AutoscalerOptions& options_;
  ResourceBudget budget_;
};

}  // namespace plimsoll
