#pragma once

#include <span>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

struct Increase {
  NodeGroupId group;
  int from = 0;
  int to = 0;
};

// Deals out `count` nodes, or as many as there is room for, so that the groups end as near to one
// size as can be. Groups that get none are left out.
std::vector<Increase> Balance(const Snapshot& snapshot, std::span<const NodeGroupId> groups,
                              int count);

}  // namespace plimsoll
