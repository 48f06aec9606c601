#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/placement.h>

namespace plimsoll::karpenter {

// How many instances of each capacity reservation the claims of a pass have left free.
using FreeInstances = std::map<Symbol, int>;

// A NodeClaim that a pass may still add pods to. Each pod narrows its requirements and its types.
class OpenClaim {
 public:
  // Starts with those of the pool's types that are in `types`.
  OpenClaim(const Pool& pool, HostId host, const TypeSet& types);

  // A quick test that is true for most pods that TryAdd would refuse for want of room.
  bool IsTooFullFor(const Amounts& requests) const {
    return std::ranges::any_of(
        requests, [&](const Amount& each) { return each.value > MostRoom(each.resource); });
  }

  // Adds the pod, or changes nothing and says why not.
  FitStatus TryAdd(const Placement& placement, FreeInstances& free);

  const Pool& pool() const { return *pool_; }
  HostId host() const { return host_; }
  RequirementsId requirements() const { return requirements_; }
  const TypeSet& types() const { return types_; }
  const PodList& pods() const { return pods_; }
  const std::vector<Symbol>& reservations() const { return reservations_; }

 private:
  std::int64_t MostRoom(ResourceId resource) const {
    return most_room_.Has(resource) ? most_room_[resource] : 0;
  }
  // Narrows `types` to those that suit the requirements and hold one more pod.
  FitStatus NarrowTypes(const Placement& placement, RequirementsId& requirements,
                        TypeSet& types) const;
  // The reservations that the claim would hold. Absent if it would lose the last that it could use.
  std::optional<std::vector<Symbol>> ReservationsFor(RequirementsId requirements,
                                                     const TypeSet& types,
                                                     const FreeInstances& free) const;
  void Add(const Placement& placement, RequirementsId requirements, TypeSet types);

  const Pool* pool_;
  HostId host_;
  RequirementsId requirements_;
  TypeSet types_;
  PodList pods_;
  IdVector<ResourceId, std::int64_t> requested_;
  IdVector<ResourceId, std::int64_t> most_room_;  // No type has more left than this.
  std::vector<HostPort> ports_;
  std::vector<Symbol> reservations_;
};

}  // namespace plimsoll::karpenter
