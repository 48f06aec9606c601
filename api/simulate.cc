#include <fmt/format.h>

#include <plimsoll/api/internal/audit_scenario.h>
#include <plimsoll/api/internal/settings.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/api/simulate.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/simulator.h>
#include <plimsoll/formats/scenario/scenario_file.h>

namespace plimsoll {
namespace {

Request UnderScenario(Request request, const Scenario& scenario) {
  request.settings = Overridden(scenario.settings, request.settings);
  return request;
}

// The request's changes become the scenario's first events. Returns all those at time 0.
std::vector<LoadedChange> TakeOpeningChanges(const Request& request, Scenario& scenario) {
  std::vector<Scenario::Event> events;
  for (LoadedChange& change : LoadChanges(request)) events.push_back({.change = std::move(change)});
  scenario.events.insert(scenario.events.begin(), events.begin(), events.end());
  std::vector<LoadedChange> opening;
  for (const Scenario::Event& event : scenario.events) {
    if (event.at == Duration()) opening.push_back(event.change);
  }
  return opening;
}

// Input without any time starts at midnight, where a CronJob's hours are the run's.
Time StartOf(const Study& study) { return study.now() == Time() + kDumpAge ? Time() : study.now(); }

decltype(auto) WithinScenario(const Scenario& scenario, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    error.InFile(scenario.file);
    throw;
  }
}

void ExplainPending(Study& study, Time time, results::Simulate& result) {
  const Snapshot& snapshot = study.snapshot();
  std::map<std::string, PodId> pending;
  for (const PodId pod : snapshot.pending_pods()) {
    const std::string name = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
    pending.emplace(name.empty() ? "Pod" : name, pod);
  }
  PodList pods;
  std::vector<results::Simulate::Workload*> rows;
  for (results::Simulate::Workload& row : *result.mutable_workloads()) {
    if (!pending.contains(row.workload())) continue;
    pods.push_back(pending[row.workload()]);
    rows.push_back(&row);
  }
  if (pods.empty()) return;
  const std::vector<std::string> outlook = study.ScaleUpOutlook(pods, time);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i]->set_why_pending(outlook[i]);
}

}  // namespace

Scenario LoadScenario(const std::string& path, const ReadOptions& options) try {
  return ReadScenario(ByteSource::Open(path), NameOfInput(path),
                      std::filesystem::path(path).parent_path(), options);
} catch (InputError& error) {
  error.InFile(NameOfInput(path));
  throw;
}

Scenario ParseScenario(std::string text, const ReadOptions& options) {
  return ReadScenario(ByteSource::OfText(std::move(text)), "the scenario", "", options);
}

struct Simulation::Parts {
  Parts(Cluster cluster, Scenario given, Request asked, EventSink events)
      : scenario(std::move(given)),
        request(UnderScenario(std::move(asked), scenario)),
        opening(TakeOpeningChanges(request, scenario)),
        study(std::move(cluster), request, opening) {
    Snapshot& snapshot = study.snapshot();
    const Options& options = study.options();
    NoteAutoscalerSettings(options, snapshot.notes());
    WithinScenario(scenario, [&] {
      AuditScenario(snapshot, scenario, options, request.reading.default_namespace);
      simulator = std::make_unique<Simulator>(Simulator::Setup{
          snapshot, options, request.plugins,
          PrioritiesOf(snapshot.cluster(), options.autoscaler, snapshot.notes()), scenario,
          request.reading.default_namespace, StartOf(study), std::move(events)});
    });
  }

  Scenario scenario;
  Request request;
  std::vector<LoadedChange> opening;
  Study study;
  std::unique_ptr<Simulator> simulator;
};

Simulation::Simulation(Cluster cluster, Scenario scenario, Request request, EventSink events)
    : parts_(std::make_unique<Parts>(std::move(cluster), std::move(scenario), std::move(request),
                                     std::move(events))) {
  RunUntil({});
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Duration Simulation::elapsed() const { return parts_->simulator->elapsed(); }
Duration Simulation::duration() const { return parts_->scenario.duration; }
results::SimulationState Simulation::State() const { return parts_->simulator->State(); }

void Simulation::RunUntil(Duration time) {
  WithinScenario(parts_->scenario, [&] { parts_->simulator->RunUntil(time); });
}

void Simulation::Resize(std::string_view node_group, int size) {
  const Snapshot& snapshot = parts_->study.snapshot();
  const NodeGroupId id = FindGroup(snapshot, node_group);
  const NodeGroup& group = snapshot.group(id);
  if (size < group.min_size || size > group.max_size) {
    throw InputError(fmt::format("the size of {} must be from {} to {}", group.name, group.min_size,
                                 group.max_size));
  }
  if (!parts_->simulator->plane().cloud().ExpectedOf(id).group) {
    throw InputError(group.name + " has no nodes and no spec.template, so it cannot grow");
  }
  parts_->simulator->Resize(id, size);
}

Answer<results::Simulate> Simulation::Finish() && {
  Study& study = parts_->study;
  results::Simulate result = parts_->simulator->Finish();
  const Time after_all_waits = parts_->simulator->plane().after_all_waits();
  parts_->simulator.reset();
  study.NoteEstimate(result.summary().cost_estimated());
  ExplainPending(study, after_all_waits, result);
  return study.Finish(std::move(result));
}

Answer<results::Simulate> Simulate(Cluster cluster, const Scenario& scenario,
                                   const Request& request, EventSink events) {
  Simulation simulation(std::move(cluster), scenario, request, std::move(events));
  simulation.RunUntil(scenario.duration);
  return std::move(simulation).Finish();
}

}  // namespace plimsoll
