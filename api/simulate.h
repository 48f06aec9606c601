#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include <plimsoll/api/api.h>
#include <plimsoll/engine/controllers/event_log.h>
#include <plimsoll/engine/simulation/scenario.h>
#include <plimsoll/proto/simulate.pb.h>

// Simulates a cluster over time. Every function here throws InputError for bad input.
namespace plimsoll {

// Reads a Scenario file, with its loads, trace and manifests. It does not read Scenario::files: the
// caller loads those into the cluster. "bench:NAME" is a scenario of the benchmark, which brings
// its own cluster.
Scenario LoadScenario(const std::string& path, const ReadOptions& options = {});
// Whether a run of it needs no input besides.
inline bool BringsItsCluster(const Scenario& scenario) {
  return !scenario.files.empty() || !scenario.built_in.empty() ||
         (scenario.trace && scenario.trace->has_recorded_nodes);
}

// Like LoadScenario, but from JSON or YAML text. Paths are relative to the working directory.
Scenario ParseScenario(std::string text, const ReadOptions& options = {});

// A run that its caller steps through. The request's settings override the scenario's, and its
// changes are made at time 0.
class Simulation {
 public:
  Simulation(Cluster cluster, Scenario scenario, const Request& request = {},
             EventSink events = nullptr);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  Duration elapsed() const;
  Duration duration() const;
  // Runs up to and including `time` since the start, or to the end of the scenario.
  void RunUntil(Duration time);
  results::SimulationState State() const;
  // Sets a node group's size from outside the autoscaler. A size outside the group's bounds is an
  // error. If the group shrinks, its emptiest nodes are drained.
  void Resize(std::string_view node_group, int size) { Resize({{std::string(node_group), size}}); }
  void Resize(const std::map<std::string, int>& sizes);

  // Sets a workload's replicas, within the bounds of its HPA. That HPA may change them again.
  void Scale(std::string_view workload, int replicas);

  // Ends the run, and returns the result for the time simulated so far.
  Answer<results::Simulate> Finish() &&;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Runs a Simulation from start to finish.
Answer<results::Simulate> Simulate(Cluster cluster, const Scenario& scenario,
                                   const Request& request = {}, EventSink events = nullptr);

}  // namespace plimsoll
