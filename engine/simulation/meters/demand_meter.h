#pragma once

#include <array>
#include <map>
#include <vector>

#include <plimsoll/engine/simulation/control_plane.h>
#include <plimsoll/engine/simulation/meters/elasticity.h>
#include <plimsoll/engine/simulation/meters/measures.h>
#include <plimsoll/engine/simulation/meters/unrunnable_pods.h>
#include <plimsoll/engine/simulation/meters/workload_index.h>
#include <plimsoll/engine/simulation/served_work.h>

namespace plimsoll {

// Measures what pods ask for against what the nodes offer.
//
// The supply is the number of ready nodes. The demand is the least number of nodes, of those nodes'
// mean size, that would hold all the pods that run or wait.
class DemandMeter final : public ChangeWatcher {
 public:
  // The arguments must outlive this object.
  DemandMeter(ControlPlane& plane, WorkloadIndex& workload_index, const UnrunnablePods& unrunnable);

  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId id, const Node& before) override;
  // Call after the last event at `seconds`.
  void EndMoment(double seconds);

  results::Elasticity ElasticityUntil(double seconds) const { return elasticity_.Until(seconds); }
  ServedWork ServedUntil(double seconds) const;

 private:
  using Sizes = ServedWork::Sizes;

  // Whether the pod runs or waits, and is no DaemonSet pod, mirror pod or placeholder.
  bool IsWanted(const Pod& pod);
  void Count(const Pod& pod, int sign);
  void Count(const Node& node, int sign);

  ControlPlane& plane_;
  const Snapshot& snapshot_;
  WorkloadIndex& workload_index_;
  const UnrunnablePods& unrunnable_;
  Sizes wanted_{};        // Requested by the pods for which IsWanted holds.
  Sizes bound_{};         // Requested by bound pods, without DaemonSet and mirror pods.
  Sizes overhead_{};      // Requested by DaemonSet and mirror pods.
  Sizes offered_{};       // Allocatable on ready nodes.
  Sizes room_of_node_{};  // The mean room of a ready node; kept while there is none.
  int ready_count_ = 0;
  std::array<Integral, ServedWork::kResources.size()> served_;
  std::map<AmountsId, double> lowest_prices_;  // By allocatable.
  ElasticityMeter elasticity_;
};

}  // namespace plimsoll
