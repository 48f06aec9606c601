#pragma once

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// Fills `cluster.groups`, in order of name, and each node's `group`: from NodeGroup objects, then
// by label, with sizes from `options` over all. Throws InputError.
void DiscoverNodeGroups(Cluster& cluster, const NodeGroupOptions& options);

}  // namespace plimsoll
