#pragma once

#include <string_view>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/random.h>
#include <plimsoll/cluster/remembered.h>
#include <plimsoll/predicates/predicate_checker.h>
#include <plimsoll/processors/podlist/pod_list_processor.h>

namespace plimsoll {

// Binds each pod to the first existing or upcoming node that it fits, and drops the pod from the
// list, since it needs no new node.
class FilterOutSchedulable final : public PodListProcessor {
 public:
  // `random` draws the order of the pods and of the nodes. If it is null, the pods keep their
  // order.
  FilterOutSchedulable(Snapshot& snapshot, PredicateChecker& checker, bool ignores_env = false,
                       Random* random = nullptr)
      : checker_(checker), ignores_env_(ignores_env), random_(random), hints_(snapshot) {}

  std::string_view name() const override { return "FilterOutSchedulable"; }
  void Process(Snapshot& snapshot, PodList& pending) override;

 private:
  PredicateChecker& checker_;
  bool ignores_env_;
  Random* random_;
  // The existing node that each pod was placed on in the last loop. The next loop tries it first.
  Remembered<absl::flat_hash_map<PodId, NodeId>> hints_;
};

}  // namespace plimsoll
