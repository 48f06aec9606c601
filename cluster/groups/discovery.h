#pragma once

#include <span>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/group_status.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// Fills `cluster.groups`, in order of name, and each node's `group`. Sizes come from the first that
// has them: `options`, a NodeGroup object, `reported`, an eksctl file or Cluster API. Throws
// InputError.
void DiscoverNodeGroups(Cluster& cluster, const NodeGroupOptions& options,
                        std::span<const GroupStatus> reported = {});

}  // namespace plimsoll
