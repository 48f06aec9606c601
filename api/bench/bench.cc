#include <algorithm>
#include <filesystem>

#include <plimsoll/analysis/sweep_statistics.h>
#include <plimsoll/api/bench.h>
#include <plimsoll/api/bench/suite.h>
#include <plimsoll/api/policies.h>
#include <plimsoll/api/simulate.h>
#include <plimsoll/api/sweep.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/parallel.h>
#include <plimsoll/base/text.h>

namespace plimsoll {

namespace {

// The runs of one scenario, as a sweep over the policies.
struct ScenarioRuns {
  std::string name;
  const SuiteEntry* built_in = nullptr;  // Null for a file.
  SweepQuestion sweep;
  std::size_t first_run = 0;
  std::size_t run_count = 0;
};

std::vector<std::string> PoliciesOf(const Request& request) {
  const std::vector<std::string> named = PoliciesNamedBy(request);
  for (const std::string& name : named) {
    Request alone{.settings = {{"policy", name}}, .plugins = request.plugins};
    TakePolicy(alone);
  }
  return named.empty() ? PolicyNames(request.plugins) : named;
}

std::vector<ScenarioRuns> SuiteRunsOf(const Request& request, const BenchQuestion& question) {
  if (question.seeds < 1) throw InputError("--seeds", "must be at least 1");
  const std::vector<std::string> policies = PoliciesOf(request);
  std::vector<ScenarioRuns> all;
  std::size_t total = 0;
  for (std::string name : question.scenarios.empty() ? SuiteNames() : question.scenarios) {
    if (name.starts_with(kBuiltInPrefix)) name.erase(0, kBuiltInPrefix.size());
    ScenarioRuns& scenario = all.emplace_back(ScenarioRuns{name, FindInSuite(name)});
    if (std::error_code error;
        scenario.built_in == nullptr && !std::filesystem::is_regular_file(name, error))
      throw InputError(Quoted(name) + " is neither a file nor a scenario that bench --list names" +
                       Suggestion(name, SuiteNames()));
    scenario.sweep.vary = {
        {"scenario", scenario.built_in != nullptr ? std::string(kBuiltInPrefix) + name : name}};
    for (const std::string& policy : policies) scenario.sweep.vary.push_back({"policy", policy});
    scenario.sweep.seeds =
        scenario.built_in == nullptr || scenario.built_in->is_random ? question.seeds : 1;
    scenario.run_count = question.only_lists ? 0 : policies.size() * scenario.sweep.seeds;
    scenario.first_run = std::exchange(total, total + scenario.run_count);
  }
  if (total > limits::kSweepRuns)
    throw InputError("the benchmark is past the limit of " + Counted(limits::kSweepRuns, "run"));
  return all;
}

bool IsStandard(const Request& request) {
  return request.changes.empty() && std::ranges::all_of(request.settings, [](const Setting& each) {
           return each.flag == "policy" || each.flag == "seed";
         });
}

std::string DescriptionOfPolicy(const std::string& name, const Plugins& plugins) {
  if (plugins.policies.Find(name) != nullptr) return "A plugin's policy";
  if (name == "karpenter")
    return "Karpenter, with a NodePool for each node group and all their machines in each";
  if (name == "fixed")
    return "No node autoscaler, and a cluster that is large enough for the usual peak";
  return "The Cluster Autoscaler with --expander=" + name;
}

void AddScores(const ScenarioRuns& scenario, SeededRuns runs, results::Bench& bench) {
  std::vector<SeededRuns> rivals;
  for (std::size_t first = 0; first < runs.size(); first += scenario.sweep.seeds)
    rivals.push_back(runs.subspan(first, scenario.sweep.seeds));
  const std::vector<Standing> standings = StandingsOf(rivals);
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    results::Bench::Score& score = *bench.add_results() = ScoreOf(rivals[i]);
    score.set_scenario(scenario.name);
    score.set_policy(bench.policies(static_cast<int>(i)).name());
    score.set_unbeaten(standings[i].is_unbeaten);
  }
}

}  // namespace

std::vector<std::string> BenchInputs(const BenchQuestion& question) {
  std::vector<std::string> paths;
  BenchQuestion listing = question;
  listing.only_lists = true;
  for (const ScenarioRuns& scenario : SuiteRunsOf({}, listing))
    std::ranges::copy(VariedInputs(scenario.sweep), std::back_inserter(paths));
  return paths;
}

std::size_t CountBenchRuns(const Request& request, const BenchQuestion& question) {
  const ScenarioRuns last = SuiteRunsOf(request, question).back();
  return last.first_run + last.run_count;
}

results::Sweep::Run RunOfBench(const Cluster& cluster, const Request& request,
                               const BenchQuestion& question, std::size_t index) {
  for (const ScenarioRuns& scenario : SuiteRunsOf(request, question)) {
    if (index >= scenario.first_run + scenario.run_count) continue;
    results::Sweep::Run run =
        RunOfSweep(cluster, request, scenario.sweep, index - scenario.first_run);
    (*run.mutable_settings())["scenario"] = scenario.name;
    // What a built-in scenario leaves to the defaults is part of its definition.
    if (scenario.built_in != nullptr && IsStandard(request)) {
      run.clear_assumed();
      run.clear_warnings();
    }
    return run;
  }
  throw InputError("the benchmark has no such run");
}

results::Bench SummariseBench(const Request& request, const BenchQuestion& question,
                              std::vector<results::Sweep::Run> runs) {
  if (runs.size() != CountBenchRuns(request, question))
    throw InputError("the runs are not those of this benchmark");
  results::Bench bench;
  bench.set_suite_version(kSuiteVersion);
  for (const std::string& name : PoliciesOf(request)) {
    results::Bench::Entry& entry = *bench.add_policies();
    entry.set_name(name);
    entry.set_description(DescriptionOfPolicy(name, request.plugins));
  }
  for (const ScenarioRuns& scenario : SuiteRunsOf(request, question)) {
    results::Bench::Entry& entry = *bench.add_scenarios();
    entry.set_name(scenario.name);
    if (scenario.built_in != nullptr)
      entry.set_description(std::string(scenario.built_in->description));
    AddScores(scenario, SeededRuns(runs).subspan(scenario.first_run, scenario.run_count), bench);
  }

  Notes notes;
  if (!IsStandard(request))
    notes.Assume(
        "Your flags apply to every run, so these are not the benchmark's standard scores.");
  for (results::Sweep::Run& run : runs) {
    notes.AddFrom(run);
    *bench.add_runs() = std::move(run);
  }
  notes.CopyTo(bench);
  return bench;
}

Answer<results::Bench> Bench(Cluster cluster, const Request& request,
                             const BenchQuestion& question) {
  std::vector<results::Sweep::Run> runs(CountBenchRuns(request, question));
  ForEachInParallel(
      runs.size(), request.reading.threads,
      [&](std::size_t index) { runs[index] = RunOfBench(cluster, request, question, index); },
      "Running the benchmark", runs.empty() ? nullptr : question.progress);
  results::Bench bench = SummariseBench(request, question, std::move(runs));
  cluster.notes.AddFrom(bench);
  return {std::move(bench), std::move(cluster)};
}

}  // namespace plimsoll
