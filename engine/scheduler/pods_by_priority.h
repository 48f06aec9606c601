#pragma once

#include <span>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Each node's pods in order of priority, which is what preemption reads of hundreds of nodes for
// each pod. A node's list is made when it is asked for, and kept until a pod comes or goes.
class PodsByPriority final : public BindObserver {
 public:
  struct Entry {
    Priority priority = 0;
    PodId pod;
    const Amounts* requests = nullptr;
  };

  explicit PodsByPriority(const Snapshot& snapshot) : snapshot_(snapshot) {}

  // The node's pods below `priority`, lowest first. They are valid until the next call.
  std::span<const Entry> Below(NodeId node, Priority priority);

  void OnBind(PodId /*id*/, const Pod& pod) override { current_.Erase(pod.node); }
  void OnUnbind(PodId /*id*/, const Pod& pod) override { current_.Erase(pod.node); }

 private:
  const Snapshot& snapshot_;
  IdVector<NodeId, std::vector<Entry>> lists_;
  NodeSet current_;  // The nodes whose lists are up to date.
};

}  // namespace plimsoll
