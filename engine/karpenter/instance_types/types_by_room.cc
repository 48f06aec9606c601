#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>

#include <plimsoll/engine/karpenter/instance_types/types_by_room.h>

namespace plimsoll::karpenter {

TypesByRoom::TypesByRoom(const IdVector<TypeId, std::int64_t>& room, const TypeSet& among)
    : levels_{{std::numeric_limits<std::int64_t>::max(), TypeSet(room.size())}} {
  std::vector<TypeId> types = among.ToVector();
  std::ranges::sort(types, std::greater(), [&](TypeId type) { return room[type]; });
  for (const TypeId type : types) {
    if (room[type] < levels_.back().room)
      levels_.push_back({room[type], levels_.back().with_at_least});
    levels_.back().with_at_least.Insert(type);
  }
}

const TypeSet& TypesByRoom::WithAtLeast(std::int64_t amount) const {
  const auto too_small =
      std::ranges::partition_point(levels_, [&](const Level& each) { return each.room >= amount; });
  return std::prev(too_small)->with_at_least;
}

std::int64_t TypesByRoom::MostAmong(const TypeSet& types) const {
  const auto first = std::ranges::partition_point(
      levels_, [&](const Level& each) { return !each.with_at_least.Meets(types); });
  return first != levels_.end() ? first->room : 0;
}

}  // namespace plimsoll::karpenter
