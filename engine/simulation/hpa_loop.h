#pragma once

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/engine/controllers/hpa_rules.h>
#include <plimsoll/engine/simulation/actor.h>
#include <plimsoll/engine/simulation/agenda.h>
#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/simulation/roster.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// Plays the scenario's loads, and syncs a workload's HPA when its load or its pods have changed.
class HpaLoop final : public Actor {
 public:
  // The arguments outlive it. Throws InputError.
  HpaLoop(ControlPlane& plane, Roster& roster, const Scenario& scenario,
          std::string_view default_namespace, EventLog& log);

  void RunOnce(Time now) override;
  Time NextWake() const override { return std::min(steps_.Next(), syncs_.Next()); }
  void OnPodChange(PodId id, const Pod& before) override;
  // Objects have changed, so it finds each workload's HPA again.
  void NoteObjects();

  // In the scenario's order.
  std::vector<WorkloadId> LoadedWorkloads() const;

 private:
  using TargetId = Id<struct TargetTag>;
  struct Target {
    ObjectKey key;
    WorkloadId workload;
    HorizontalScaler scaler;
    const Scenario::Load* load = nullptr;
    std::size_t next_step = 0;
    std::shared_ptr<const kube::HorizontalPodAutoscaler> hpa;  // May be null.
    Time synced = kNoTime;
    bool is_checked = false;  // For what to warn of.
  };

  TargetId TargetOf(const ObjectKey& key);
  void WarnOfGaps(const Target& target);
  void WantSync(TargetId id, Time time);
  void Step(TargetId id, Time now);
  HpaReading Read(const Target& target, const Object& workload);
  void Sync(TargetId id, Time now);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  Roster& roster_;
  EventLog& log_;
  Time start_;
  IdVector<TargetId, Target> targets_;
  IdVector<WorkloadId, TargetId> by_workload_;
  IdVector<CohortId, std::optional<double>> cpu_limits_;
  Agenda<TargetId> steps_;
  Agenda<TargetId> syncs_;
};

}  // namespace plimsoll
