#pragma once

#include <memory>
#include <set>
#include <span>
#include <utility>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/compile/object.h>

namespace plimsoll::karpenter {

// Stores a NodePool that stands for the node groups of one pool of the platform's, and gives it
// their nodes. `selected` are the labels that pods choose nodes by. With `describes_types`, it also
// stores the groups' instance types. Returns false if nothing shows what the groups' nodes are
// like.
bool DeriveNodePool(Cluster& cluster, const std::string& name, std::span<const NodeGroupId> groups,
                    const std::set<Symbol>& selected, bool describes_types);

}  // namespace plimsoll::karpenter
