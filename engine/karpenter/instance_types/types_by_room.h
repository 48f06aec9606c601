#pragma once

#include <cstdint>
#include <vector>

#include <plimsoll/engine/karpenter/instance_types/type_set.h>

namespace plimsoll::karpenter {

// Instance types in order of how much room they have of one resource. A NodeClaim asks both
// questions for each pod, so they are binary searches and not walks over the types.
class TypesByRoom {
 public:
  // Leaves out the types that are not in `among`.
  TypesByRoom(const IdVector<TypeId, std::int64_t>& room, const TypeSet& among);

  const TypeSet& WithAtLeast(std::int64_t amount) const;
  // The most room that any of the types has, or 0 if there are none.
  std::int64_t MostAmong(const TypeSet& types) const;

 private:
  struct Level {
    std::int64_t room;
    TypeSet with_at_least;
  };

  std::vector<Level> levels_;  // From the most room down. The first has no types.
};

}  // namespace plimsoll::karpenter
