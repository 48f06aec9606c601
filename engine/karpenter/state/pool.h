#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/karpenter/input/node_pool.h>
#include <plimsoll/engine/karpenter/instance_types/instance_types.h>
#include <plimsoll/engine/karpenter/instance_types/types_by_room.h>
#include <plimsoll/engine/karpenter/pods/traits.h>

namespace plimsoll::karpenter {

// The pod that a DaemonSet is expected to run on each node that suits it.
struct Daemon {
  const PodTraits* traits;
  TolerationsId tolerations;
  // Its required terms. Karpenter looks only at the first, and drops it for good when it fails.
  std::vector<RequirementsId> alternatives;
};

// A NodePool, with the instance types that it is offered and what DaemonSets leave of them.
struct Pool {
  // What a new node of the type has for other pods than the DaemonSets'.
  std::int64_t Room(TypeId type, ResourceId resource) const {
    return room.Has(resource) ? room[resource][type] : 0;
  }
  // Whether the pool makes NodeClaims for pending pods.
  bool IsUsable() const { return spec.is_ready && !spec.replicas; }
  // The values that the pool's nodes may have for a topology key.
  const std::vector<Symbol>& DomainsOf(Symbol key, RequirementTable& table) const;

  NodePool spec;
  NodeGroupId group;
  Symbol class_hash;  // None if the node class has none.
  std::shared_ptr<const InstanceTypes> offered;
  RequirementsId requirements;  // With the labels that each of its nodes gets.
  TypeSet types;                // Those that suit it. Empty if they are too few for `minValues`.

  // SetOverhead sets these four.
  IdVector<ResourceId, IdVector<TypeId, std::int64_t>> room;
  TypeSet roomy;                              // The types that hold their DaemonSets.
  IdVector<ResourceId, TypesByRoom> by_room;  // Of the roomy types.
  std::vector<std::pair<const PodTraits*, TypeSet>> daemons_with_ports;

  mutable std::map<Symbol, std::vector<Symbol>> domains;
};

// Works out what the DaemonSets take of each of the pool's types.
void SetOverhead(Pool& pool, std::span<Daemon> daemons, RequirementTable& table,
                 const Rules& rules);

// The cluster's NodePools, in the order in which Karpenter tries them.
struct Pools {
  // Null if there is no such pool, or it is of an unknown provider.
  const Pool* Find(Symbol name) const {
    const auto found =
        std::ranges::find(all, name, [](const Pool& each) { return each.spec.name; });
    return found == all.end() ? nullptr : &*found;
  }
  std::size_t IndexOf(const Pool& pool) const {
    return static_cast<std::size_t>(&pool - all.data());
  }

  std::vector<Pool> all;
  std::vector<Daemon> daemons;
};

}  // namespace plimsoll::karpenter
