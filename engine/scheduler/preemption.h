#pragma once

#include <optional>

#include <plimsoll/base/random.h>
#include <plimsoll/engine/scheduler/nominations.h>

namespace plimsoll {

struct Preemption {
  NodeId node;
  PodList victims;  // The most important first.
};

// Where a pod that fits nowhere could run at the least cost to pods of lower priority, as
// kube-scheduler would choose. Absent if there is no such node. Only `hosts` have such pods.
// It leaves the snapshot as it was.
std::optional<Preemption> FindPreemption(Snapshot& snapshot, const PodFit& fit,
                                         const Nominations& nominations, PodId pod,
                                         const NodeSet& hosts, Random& random);

}  // namespace plimsoll
