#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/timer_queue.h>
#include <plimsoll/engine/controllers/event_log.h>
#include <plimsoll/engine/controllers/hpa.h>
#include <plimsoll/engine/controllers/keda_scaler.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/engine/simulation/clock/actor.h>
#include <plimsoll/engine/simulation/control_plane.h>
#include <plimsoll/engine/simulation/meters/workload_index.h>
#include <plimsoll/engine/simulation/scenario.h>
#include <plimsoll/proto/simulate.pb.h>

namespace plimsoll {

// Plays the scenario's loads, and syncs a workload's HPA when its load or its pods have changed.
class HpaLoop final : public Actor {
 public:
  // The arguments must outlive this object. Throws InputError.
  HpaLoop(ControlPlane& plane, WorkloadIndex& workload_index, const Scenario& scenario,
          std::string_view default_namespace);

  void RunOnce(Time now) override;
  Time NextWake() const override { return std::min(steps_.Next(), syncs_.Next()); }
  void OnPodChange(PodId id, const Pod& before) override;
  // Call when objects have changed. It looks up each workload's HPA again.
  void NoteObjects();

  // The workloads that have a load, in the scenario's order.
  std::vector<WorkloadId> LoadedWorkloads() const;

  // Sets a workload's replicas from outside, as near to `replicas` as its HPA's bounds allow.
  void Scale(const ObjectKey& workload, int replicas);

  // Fills in what the workload and its HPA ask for.
  void Describe(WorkloadId id, results::SimulationState::Workload& row) const;

 private:
  using TargetId = Id<struct TargetTag>;
  struct Target {
    ObjectKey key;
    WorkloadId workload;
    HorizontalScaler scaler;
    const Scenario::Load* load = nullptr;
    std::size_t next_step = 0;
    std::shared_ptr<const kube::HorizontalPodAutoscaler> hpa;  // May be null.
    std::vector<HpaMetric> metrics;
    std::optional<KedaScaler> keda;
    std::shared_ptr<const google::protobuf::Message> scaled_object;  // What `keda` was made from.
    int first_replicas = -1;
    Time synced = kNoTime;
    bool is_checked = false;  // Whether WarnOfGaps has run for this target.
  };

  TargetId TargetOf(const ObjectKey& key);
  void WarnOfGaps(const Target& target);
  void WantSync(TargetId id, Time time);
  void Step(TargetId id, Time now);
  double MostCpuOf(const PodCounts& pods, const HpaMetric& metric);
  HpaReading Read(const Target& target, const Object& workload);
  static void ReadCron(const Target& target, const KedaScaler& keda, Time now, HpaReading& reading);
  void Rescale(TargetId id, int replicas, std::string reason, Time now);
  void Sync(TargetId id, Time now);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  WorkloadIndex& workload_index_;
  EventLog& log_;
  const Scenario& scenario_;
  Time start_;
  IdVector<TargetId, Target> targets_;
  IdVector<WorkloadId, TargetId> by_workload_;
  HpaRequests requests_{snapshot_.dictionary()};
  IdVector<SpecId, std::map<std::string, double>> cpu_limits_;  // By container.
  TimerQueue<TargetId> steps_;
  TimerQueue<TargetId> syncs_;
};

}  // namespace plimsoll
