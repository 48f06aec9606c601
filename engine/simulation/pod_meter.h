#pragma once

#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/simulation/measures.h>
#include <plimsoll/engine/simulation/roster.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// Measures pods: how long they wait, how often they are evicted, and when they are too few.
class PodMeter final : public ChangeWatcher {
 public:
  // `loaded` are the workloads that have a load. The references outlive it.
  PodMeter(ControlPlane& plane, Roster& roster, std::vector<WorkloadId> loaded, EventLog& log);

  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId /*id*/, const Node& /*before*/) override {}
  // All that happens at that moment has happened. It empties the ledger's lists.
  void EndMoment(double seconds);

  void Describe(results::Sample& sample) const;
  // Keeps the loads and their replicas, for the next sample.
  void KeepSample();
  void Report(double seconds, results::Simulate& result) const;

 private:
  struct Workload {
    Histogram waits;
    Integral pending;
    Integral short_of_pods;
    Integral at_maximum;
    int running = 0;
    bool is_seen = false;
    results::Simulate::Workload row;
  };

  double WaitOf(const Pod& pod) const;
  void Update(WorkloadId id, double seconds);
  void TakeLedger();

  ControlPlane& plane_;
  const Snapshot& snapshot_;
  Roster& roster_;
  std::vector<WorkloadId> loaded_;
  EventLog& log_;
  Time start_;
  IdVector<WorkloadId, Workload> workloads_;
  Histogram waits_;
  int pending_count_ = 0;
  int peak_pending_count_ = 0;
  int running_count_ = 0;
  int short_count_ = 0;
  Integral any_is_short_;
  std::vector<results::Simulate::Track> tracks_;
  std::map<std::string_view, results::Simulate::Evictions> evictions_;
  std::map<std::string, Ledger::Rejection> rejections_;
};

}  // namespace plimsoll
