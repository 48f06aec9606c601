#pragma once

#include <plimsoll/cluster/prices.h>
#include <plimsoll/engine/simulation/measures.h>
#include <plimsoll/engine/simulation/timed_cloud.h>

namespace plimsoll {

// Measures nodes: how many there are, what they cost, and how full they are.
class NodeMeter final : public ChangeWatcher {
 public:
  // The arguments outlive it.
  NodeMeter(const Snapshot& snapshot, const TimedCloud& cloud, const Rates& rates);

  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId id, const Node& before) override;
  // All that happens at that moment has happened.
  void EndMoment(double seconds);

  void Describe(double seconds, results::Sample& sample) const;
  // Keeps each group's count, for its next sample.
  void KeepSample();
  // A row for each group, in order; and one more if some nodes are in none.
  void Report(double seconds, results::Simulate& result) const;

 private:
  struct Group {
    int members = 0;
    double members_price = 0;
    Integral nodes;
    Integral price;
    Integral at_maximum;
    results::Simulate::NodeGroup row;
  };

  void Count(const Node& node, int sign);
  double HourlyPriceOf(const Node& node);

  const Snapshot& snapshot_;
  const TimedCloud& cloud_;
  const Rates& rates_;
  std::vector<Group> groups_;
  CpuAndMemory requested_;
  CpuAndMemory allocatable_;
  Integral requested_cpu_;
  Integral requested_memory_;
  Integral allocatable_cpu_;
  Integral allocatable_memory_;
  int booting_count_ = 0;
  int peak_node_count_ = 0;
  bool is_estimated_ = false;
};

}  // namespace plimsoll
