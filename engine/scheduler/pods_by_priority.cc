#include <algorithm>

#include <plimsoll/engine/scheduler/pods_by_priority.h>

namespace plimsoll {

std::span<const PodsByPriority::Entry> PodsByPriority::Below(NodeId node, Priority priority) {
  std::vector<Entry>& list = lists_.Reach(node);
  if (!current_.Contains(node)) {
    list.clear();
    for (const PodId pod : snapshot_.PodsOn(node))
      list.push_back({snapshot_.shape(pod).priority, pod, &snapshot_.shape(pod).requests});
    std::ranges::sort(list, {}, &Entry::priority);
    current_.Insert(node);
  }
  return {list.begin(),
          std::ranges::find_if(list, [&](const Entry& each) { return each.priority >= priority; })};
}

}  // namespace plimsoll
