#pragma once

#include <plimsoll/processors/podlist/pod_list_processor.h>

namespace plimsoll {

inline bool IsBeingDrained(const Dictionary& dictionary, const Node& node) {
  return HasTaint(dictionary[node.taints], symbols::kToBeDeleted);
}

// Pods on a node that is being drained will soon need another, so a copy of each joins the list.
class CurrentlyDrainedNodes final : public PodListProcessor {
 public:
  std::string_view name() const override { return "CurrentlyDrainedNodes"; }
  void Process(Snapshot& snapshot, PodList& pending) override;
};

}  // namespace plimsoll
