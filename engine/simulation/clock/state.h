#pragma once

#include <algorithm>

#include <plimsoll/engine/simulation/clock/hpa_loop.h>
#include <plimsoll/engine/simulation/control_plane.h>
#include <plimsoll/engine/simulation/meters/pod_meter.h>
#include <plimsoll/engine/simulation/meters/unrunnable_pods.h>
#include <plimsoll/proto/simulate.pb.h>

namespace plimsoll {

// The parts of a simulation's state that a policy from outside reads.

// Whether the node has pods other than its own, such as a DaemonSet's.
inline bool RunsMovablePods(const Snapshot& snapshot, NodeId node) {
  return !std::ranges::all_of(snapshot.PodsOn(node),
                              [&](PodId pod) { return snapshot.cohort(pod).IsItsNodesOwn(); });
}

void DescribeGroups(ControlPlane& plane, results::SimulationState& state);

void DescribePendingPods(const Snapshot& snapshot, WorkloadIndex& workload_index,
                         const PodMeter& meter, UnrunnablePods& unrunnable,
                         results::SimulationState& state);

void DescribeWorkloads(const WorkloadIndex& workload_index, HpaLoop& hpas,
                       results::SimulationState& state);

}  // namespace plimsoll
