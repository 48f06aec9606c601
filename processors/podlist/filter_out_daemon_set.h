#pragma once

#include <plimsoll/processors/podlist/pod_list_processor.h>

namespace plimsoll {

// A DaemonSet's pod waits for one particular node, so a new one cannot help it.
class FilterOutDaemonSet final : public PodListProcessor {
 public:
  std::string_view name() const override { return "FilterOutDaemonSet"; }

  void Process(Snapshot& snapshot, PodList& pending) override {
    std::erase_if(pending, [&](PodId pod) { return snapshot.cohort(pod).is_daemon; });
  }
};

}  // namespace plimsoll
