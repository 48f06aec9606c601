#include <algorithm>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

// What a pod keeps on its node's disk is lost with the node, unless it says that this is fine.
std::optional<Drainability> ProtectLocalStorage(const DrainContext& context, PodId pod) {
  if (!context.options.scale_down.skip_nodes_with_local_storage) return std::nullopt;
  const Snapshot& snapshot = context.snapshot;
  const Dictionary& dictionary = snapshot.dictionary();
  const auto expendable = Split(dictionary[AnnotationOf(snapshot, pod, kSafeLocalVolumes)], ",");
  for (const Symbol volume : snapshot.cohort(pod).local_volumes) {
    if (std::ranges::count(expendable, dictionary[volume]) == 0) {
      return Drainability::Block(stays::kLocalStorage);
    }
  }
  return std::nullopt;
}

}  // namespace plimsoll
