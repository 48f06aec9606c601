#include <utility>

#include <plimsoll/analysis/audit_scenario.h>
#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/context.h>
#include <plimsoll/analysis/cost/lower_bound.h>
#include <plimsoll/api/bench/suite.h>
#include <plimsoll/api/context.h>
#include <plimsoll/api/policies.h>
#include <plimsoll/api/simulate.h>
#include <plimsoll/base/stop.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/engine/simulation/changes/targets.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>
#include <plimsoll/engine/simulation/clock/clock_driver.h>
#include <plimsoll/engine/simulation/hand_over.h>
#include <plimsoll/engine/simulation/usage_replay.h>
#include <plimsoll/formats/scenario/scenario_file.h>

namespace plimsoll {
namespace {

// Completes a run's inputs from its scenario, and returns the policy that they name.
Policy Prepare(Cluster& cluster, Scenario& scenario, Request& request) {
  const bool is_fixed = PoliciesNamedBy(request) == std::vector<std::string>{"fixed"};
  Policy policy = TakePolicy(request, scenario.settings);
  scenario.runs_hpas = !policy.replicas;
  if (!scenario.built_in.empty())
    cluster = Overlaid(GenerateBuiltIn(scenario, SeedOf(request.settings), is_fixed), cluster);
  if (scenario.load_factor != 1 && scenario.loads.empty())
    throw InputError("has no load to multiply").InFile(scenario.file);
  if (scenario.trace && scenario.trace->is_recording) {
    // A CronJob then runs when it really did. Input from after the recording keeps its own time.
    const Time start(scenario.trace->origin);
    if (start >= cluster.newest_time)
      request.settings.insert(request.settings.begin(), {"now", FormatTime(start)});
    cluster = HandOverTo(*scenario.trace, std::move(cluster));
  }
  return policy;
}

// Makes the request's changes the scenario's first events. Returns every change due at time 0.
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

Cluster WithLaterNodePools(Cluster cluster, const Scenario& scenario) {
  for (const Scenario::Event& event : scenario.events) {
    if (event.at > Duration()) AnnounceNodePools(event.change, cluster);
  }
  return cluster;
}

// Replaces each entry for a set of workloads with an entry for each member whose kind `suits` it.
template <typename Entry>
void ExpandSets(AnalysisContext& context, std::vector<Entry>& entries, bool (*suits)(Kind)) {
  const auto why_not = [&](const Object& workload) -> std::string {
    return suits(workload.key.kind) ? "" : "is of another kind";
  };
  for (Entry& entry : std::exchange(entries, {})) {
    if (!NamesSetOfWorkloads(entry.workload)) {
      entries.push_back(std::move(entry));
      continue;
    }
    for (const ObjectKey& key :
         FindWorkloads(context.snapshot(), entry.workload, context.default_namespace(), why_not)) {
      entries.emplace_back(entry).workload = context.snapshot().cluster().NameOf(key);
    }
  }
}

bool RunsJobs(Kind kind) { return kind == Kind::kJob || kind == Kind::kCronJob; }

}  // namespace

Scenario LoadScenario(const std::string& path, const ReadOptions& options) {
  return WithinFile(NameOfInput(path), [&] {
    if (path.starts_with(kBuiltInPrefix))
      return BuiltInScenario(path.substr(kBuiltInPrefix.size()));
    return ReadScenario(ByteSource::Open(path), NameOfInput(path),
                        std::filesystem::path(path).parent_path(), options);
  });
}

Scenario ParseScenario(std::string text, const ReadOptions& options) {
  return ReadScenario(ByteSource::OfText(std::move(text)), "the scenario", "", options);
}

struct Simulation::Parts {
  Parts(Cluster cluster, Scenario given, Request request, EventSink events)
      : scenario(std::move(given)),
        policy(Prepare(cluster, scenario, request)),
        opening(TakeOpeningChanges(request, scenario)),
        context(ContextOf(WithLaterNodePools(std::move(cluster), scenario), request, opening,
                          scenario.skips_idle_loops)) {
    context.plane().node_autoscalers();  // Their errors must not name the scenario's file.
    WithinFile(scenario.file, [&] {
      WithinField("spec.load", [&] {
        ReplayUsage(context.snapshot(), scenario, context.default_namespace());
        ExpandSets(context, scenario.loads, HasReplicas);
      });
      WithinField("spec.runTimes", [&] { ExpandSets(context, scenario.run_times, RunsJobs); });
      AuditScenario(context.snapshot(), scenario, context.components(),
                    context.default_namespace());
      driver.emplace(context.plane(), scenario, context.default_namespace(), std::move(events));
    });
  }

  ClockDriver& clock() { return driver.value(); }

  void RunUntil(Duration time) {
    ThrowIfStopped(context.components().run.stop);
    WithinFile(scenario.file, [&] { clock().RunUntil(time); });
  }

  void Scale(std::string_view workload, int replicas) {
    const Object& found = FindObject(context.snapshot(), workload, context.default_namespace());
    if (!HasReplicas(found.key.kind))
      throw InputError(Quoted(workload) + " has no replicas to scale");
    clock().Scale(ObjectKey(found.key), std::max(replicas, 0));
  }

  void FollowPolicy() {
    if (policy.replicas) {
      for (const auto& [name, count] : policy.replicas(clock().State())) Scale(name, count);
      RunUntil(next_decision);
    }
    if (policy.nodes) Resize(policy.nodes(clock().State()), /*clamps=*/true);
  }

  // With `clamps`, a size outside the group's bounds is brought within them. Otherwise it is an
  // error.
  void Resize(const std::map<std::string, int>& sizes, bool clamps) {
    for (const auto& [name, size] : sizes) {
      const NodeGroupId id = FindGroup(context.snapshot(), name);
      const NodeGroup& group = context.snapshot().group(id);
      clock().Resize(id, clamps ? std::min(std::max(size, group.min_size), group.max_size) : size);
    }
  }

  Scenario scenario;
  Policy policy;
  Duration next_decision{};
  std::vector<LoadedChange> opening;
  AnalysisContext context;
  std::optional<ClockDriver> driver;  // Absent once the run has finished.
};

Simulation::Simulation(Cluster cluster, Scenario scenario, const Request& request, EventSink events)
    : parts_(std::make_unique<Parts>(std::move(cluster), std::move(scenario), request,
                                     std::move(events))) {
  RunUntil({});
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

Duration Simulation::elapsed() const { return parts_->clock().elapsed(); }
Duration Simulation::duration() const { return parts_->scenario.duration; }
results::SimulationState Simulation::State() const { return parts_->clock().State(); }

void Simulation::RunUntil(Duration time) {
  Parts& parts = *parts_;
  if (parts.policy.nodes || parts.policy.replicas) {
    for (; parts.next_decision <= std::min(time, duration());
         parts.next_decision += parts.policy.interval) {
      parts.RunUntil(parts.next_decision);
      parts.FollowPolicy();
    }
  }
  parts.RunUntil(time);
}

void Simulation::Resize(const std::map<std::string, int>& sizes) {
  parts_->Resize(sizes, /*clamps=*/false);
  parts_->RunUntil(elapsed());
}

void Simulation::Scale(std::string_view workload, int replicas) {
  parts_->Scale(workload, replicas);
  parts_->RunUntil(elapsed());
}

Answer<results::Simulate> Simulation::Finish() && {
  AnalysisContext& context = parts_->context;
  results::Simulate result = parts_->clock().Finish();
  result.mutable_summary()->set_cost_lower_bound(CostLowerBound(parts_->clock().Served()));
  parts_->driver.reset();
  context.NoteEstimate(result.summary().cost_estimated());
  ExplainPendingAtEnd(context, result);
  return AnswerOf(context, std::move(result));
}

Answer<results::Simulate> Simulate(Cluster cluster, const Scenario& scenario,
                                   const Request& request, EventSink events) {
  Simulation simulation(std::move(cluster), scenario, request, std::move(events));
  simulation.RunUntil(scenario.duration);
  return std::move(simulation).Finish();
}

}  // namespace plimsoll
