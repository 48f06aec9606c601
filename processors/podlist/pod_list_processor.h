#pragma once

#include <string_view>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// A step in turning the pending pods into those that need a new node.
class PodListProcessor {
 public:
  virtual ~PodListProcessor() = default;

  virtual std::string_view name() const = 0;

  // Called once a loop, inside a trial that the loop reverts at its end.
  virtual void Process(Snapshot& snapshot, PodList& pending) = 0;
};

}  // namespace plimsoll
