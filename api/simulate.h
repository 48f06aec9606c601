#pragma once

#include <memory>

#include <plimsoll/api/api.h>
#include <plimsoll/cluster/scenario.h>
#include <plimsoll/engine/simulation/event_log.h>

// What happens over time? All of these throw InputError.
namespace plimsoll {

// Reads a Scenario file, and its loads, trace and manifests. `files` it only names: the caller
// loads those into the cluster.
Scenario LoadScenario(const std::string& path, const ReadOptions& options = {});
// The same from JSON or YAML, whose paths start from the working directory.
Scenario ParseScenario(std::string text, const ReadOptions& options = {});

// A run that its caller steps through. The request's settings override the scenario's, and its
// changes are made at time 0.
class Simulation {
 public:
  Simulation(Cluster cluster, Scenario scenario, Request request = {}, EventSink events = nullptr);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  Duration elapsed() const;
  Duration duration() const;
  // Up to and including that time since the start, or to the end.
  void RunUntil(Duration time);
  results::SimulationState State() const;
  // As someone other than the autoscaler would, within the group's bounds. If it shrinks, its
  // emptiest nodes are drained.
  void Resize(std::string_view node_group, int size);

  // The result of the time that has been run.
  Answer<results::Simulate> Finish() &&;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// The whole of a Simulation.
Answer<results::Simulate> Simulate(Cluster cluster, const Scenario& scenario,
                                   const Request& request = {}, EventSink events = nullptr);

}  // namespace plimsoll
