#pragma once

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/engine/simulation/actor.h>
#include <plimsoll/engine/simulation/agenda.h>
#include <plimsoll/engine/simulation/roster.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// A pod's life on its node: it turns ready, its work ends, and once deleted it takes time to go.
// Also the pods of a trace, which nothing else creates.
class Kubelets final : public Actor {
 public:
  // The arguments outlive it. Throws InputError.
  Kubelets(ControlPlane& plane, Roster& roster, const Scenario& scenario,
           std::string default_namespace);

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnPodChange(PodId id, const Pod& before) override;

  // Stops serving, and does nothing more until it is restarted.
  void Freeze(PodId pod);
  void Restart(PodId pod) { agenda_.Set(pod, DueTimeOf(pod, plane_.now())); }

 private:
  Time DueTimeOf(PodId id, Time started);
  std::optional<Duration> RunTimeOf(PodId pod);
  void Advance(PodId id);
  void SetStatus(PodId id, StatusId status);
  void Arrive(const TracePod& pod);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  Roster& roster_;
  const Scenario& scenario_;
  std::string default_namespace_;
  Time start_;
  StatusId ready_;
  StatusId unready_;
  Agenda<PodId> agenda_;
  IdVector<WorkloadId, std::optional<Duration>> run_times_;
  IdVector<PodId, std::optional<Duration>> own_run_times_;
  std::span<const TracePod> arrivals_;
};

}  // namespace plimsoll
