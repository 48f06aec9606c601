#pragma once

#include <optional>

#include <plimsoll/base/lottery.h>
#include <plimsoll/base/random.h>
#include <plimsoll/engine/scheduler/nominations.h>

namespace plimsoll {

struct Preemption {
  NodeId node;
  PodList victims;  // The most important first.
};

// Chooses a node and victims for a pod that fits nowhere, as kube-scheduler does. Absent if
// preemption helps on no node. `hosts` must include every node that has a pod of lower priority.
// Leaves the snapshot unchanged.
std::optional<Preemption> FindPreemption(Snapshot& snapshot, const PodFit& fit,
                                         const Nominations& nominations, PodId pod,
                                         const NodeSet& hosts, Random& random, Lottery lottery);

// Whether evicting pods would make room on any of `nodes`, which is word number `word` of a
// NodeSet, if no pod were nominated. The nodes must pass the fixed checks.
bool CanPreemptOn(Snapshot& snapshot, const PodFit& fit, PodId pod, std::size_t word, Word nodes);

}  // namespace plimsoll
