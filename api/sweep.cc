#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>

#include <plimsoll/analysis/sweep_statistics.h>
#include <plimsoll/api/context.h>
#include <plimsoll/api/sweep.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/parallel.h>
#include <plimsoll/base/text.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>
#include <plimsoll/formats/scenario/scenario_file.h>

namespace plimsoll {
namespace {

struct Axis {
  std::string name;
  std::vector<std::string> values;
};

// The scenarios that the runs of one sweep share, so that each is read and its trace sorted once.
struct SharedScenarios {
  std::mutex mutex;
  std::map<std::vector<std::string>, Scenario> by_work;
};

// Changes the inputs of one run.
struct Variation {
  Request request;
  std::optional<Scenario> scenario;
  Sources more;

  bool has_own_scenario = false;
  SharedScenarios* shared = nullptr;  // May be null.
  std::vector<std::string> work;      // The names and values that TakeWork has taken.

  void TakeWork(const Setting& setting) {
    work.insert(work.end(), {setting.flag, setting.value});
    if (shared == nullptr) {
      ReadWork(setting);
    } else if (const std::scoped_lock lock(shared->mutex); shared->by_work.contains(work)) {
      scenario = shared->by_work.at(work);
    } else {
      ReadWork(setting);
      shared->by_work.emplace(work, scenario.value());
    }
    has_own_scenario |= setting.flag == "scenario";
  }

  void ReadWork(const Setting& setting) {
    const auto& [name, value] = setting;
    if (name == "scenario") {
      if (scenario && !has_own_scenario)
        throw InputError("scenario cannot be varied if a SCENARIO is given as well");
      scenario = LoadScenario(value, request.reading);
      return;
    }
    if (!scenario) throw InputError(name + " needs a scenario");
    const auto factor = name == "load" && value.ends_with('x')
                            ? ParseNumber(value.substr(0, value.size() - 1))
                            : std::nullopt;
    if (factor && (*factor < 0 || *factor > 1e6))
      throw InputError("load", "the factor must be from 0 to a million");

    if (factor) {
      scenario->load_factor = *factor;
    } else if (scenario->built_in.empty()) {
      ReplaceTimedFile(*scenario, setting, request.reading);
    } else {
      throw InputError(name, "a scenario of the benchmark reads no file");
    }
  }

  void Take(const Setting& setting) {
    const auto& [name, value] = setting;
    if (NamesWork(name)) {
      TakeWork(setting);
    } else if (name == "file") {
      if (std::error_code error; !std::filesystem::exists(value, error))
        throw InputError(Quoted(value) + " is not a file or a folder");
      more.paths.push_back(value);
    } else if (const std::optional<Change::Type> type = FindChangeType(name)) {
      request.changes.push_back({*type, value});
    } else if (FindFlag(name) != nullptr) {
      CheckSetting(setting);
      request.settings = Overridden(std::move(request.settings), {setting});
    } else if (!scenario || !SetScenarioTime(*scenario, name, value)) {
      std::vector<std::string> known = ScenarioTimeNames();
      if (std::ranges::count(known, name) > 0) throw InputError(name + " needs a scenario");
      std::ranges::copy(FlagNames(), std::back_inserter(known));
      throw InputError(Quoted(name) +
                       " cannot be varied; name a flag, a change, a scenario's time such as "
                       "nodeStartup, or one of file, scenario, trace and load" +
                       Suggestion(name, known));
    }
  }
};

std::vector<Axis> AxesOf(const SweepQuestion& question) {
  std::vector<Axis> axes;
  for (const auto& [name, value] : question.vary) {
    auto axis = std::ranges::find(axes, name, &Axis::name);
    if (axis == axes.end()) axis = axes.insert(axis, {name});
    axis->values.push_back(value);
  }
  return axes;
}

std::size_t CountRuns(const std::vector<Axis>& axes, int seeds) {
  if (seeds < 1) throw InputError("--seeds", "must be at least 1");
  auto count = static_cast<double>(seeds);
  for (const Axis& axis : axes) count *= static_cast<double>(axis.values.size());
  if (count > limits::kSweepRuns)
    throw InputError("the sweep is past the limit of " + Counted(limits::kSweepRuns, "run"));
  return static_cast<std::size_t>(count);
}

// The scenario comes first, since the rest change it. Its files come next, since reading them again
// resets its duration.
std::vector<Setting> InOrderOfEffect(std::vector<Setting> settings) {
  std::ranges::stable_sort(settings, std::greater(), [](const Setting& each) {
    return std::pair(each.flag == "scenario", NamesWork(each.flag));
  });
  return settings;
}

// Gives `variation` the values and the seed of run number `index`, and records them in `run`.
void VaryForRun(const SweepQuestion& question, std::size_t index, Variation& variation,
                results::Sweep::Run& run) {
  const std::vector<Axis> axes = AxesOf(question);
  std::size_t stride = CountRuns(axes, question.seeds);
  std::vector<Setting> chosen;
  for (const auto& [name, values] : axes) {
    stride /= values.size();
    chosen.push_back(
        {name, (*run.mutable_settings())[name] = values[index / stride % values.size()]});
  }
  for (const Setting& each : InOrderOfEffect(chosen)) variation.Take(each);
  const std::uint64_t seed =
      SeedOf(Overridden(variation.scenario ? variation.scenario->settings : std::vector<Setting>(),
                        variation.request.settings)) +
      (index % question.seeds);
  run.set_seed(static_cast<std::int64_t>(seed));
  variation.Take({"seed", std::to_string(seed)});
}

void Compare(SeededRuns runs, std::size_t seeds, results::Sweep& sweep) {
  struct Contest {
    std::vector<SeededRuns> rivals;
    std::vector<results::Sweep::Combination*> rows;
  };
  std::map<std::vector<std::string>, Contest> by_work;
  for (std::size_t first = 0; first < runs.size(); first += seeds) {
    const SeededRuns own = runs.subspan(first, seeds);
    results::Sweep::Combination& row = *sweep.add_combinations() = CombinationOf(own);
    if (first > 0) *sweep.add_comparisons() = ComparisonOf(own, runs.first(seeds));
    std::vector<std::string> work;
    for (const std::string& name : sweep.varied()) {
      if (NamesWork(name)) work.push_back(row.settings().at(name));
    }
    by_work[work].rivals.push_back(own);
    by_work[work].rows.push_back(&row);
  }
  for (const auto& [work, contest] : by_work) {
    const std::vector<Standing> standings = StandingsOf(contest.rivals);
    for (std::size_t i = 0; i < standings.size(); ++i) {
      contest.rows[i]->set_unbeaten(standings[i].is_unbeaten);
      contest.rows[i]->set_may_be_cheapest(standings[i].may_be_cheapest);
      contest.rows[i]->set_may_wait_least(standings[i].may_wait_least);
    }
  }
}

results::Summary AsOneMonth(const results::Plan& plan) {
  constexpr double kSeconds = kHoursInMonth * 3600;
  results::Summary summary;
  summary.set_duration_seconds(kSeconds);
  summary.set_hourly_cost(plan.cost().hourly_after());
  summary.set_total_cost(plan.cost().hourly_after() * kHoursInMonth);
  summary.set_cost_estimated(plan.cost().estimated());
  summary.set_node_count(plan.node_count_after());
  summary.set_node_hours(plan.node_count_after() * kHoursInMonth);
  summary.set_peak_node_count(plan.peak_node_count());
  summary.set_pods_started(plan.placements_size());
  summary.set_eviction_count(plan.evictions_size());
  summary.set_pending_count(plan.pending_size());
  summary.set_pending_pod_seconds(plan.pending_size() * kSeconds);
  return summary;
}

results::Sweep::Run MakeRun(const Cluster& cluster, const Request& request,
                            const SweepQuestion& question, std::size_t index,
                            SharedScenarios* shared) {
  results::Sweep::Run run;
  Variation variation{.request = request, .scenario = question.scenario, .shared = shared};
  VaryForRun(question, index, variation, run);
  variation.request.reading.threads = 1;
  const ReadOptions& reading = variation.request.reading;
  Cluster own = cluster;
  if (variation.has_own_scenario && !variation.scenario->files.empty())
    own = Overlaid(LoadCluster({.paths = variation.scenario->files}, reading), cluster);
  if (!variation.more.paths.empty()) own = LoadCluster(variation.more, reading, std::move(own));
  const auto take_notes = [&](const auto& result) {
    *run.mutable_warnings() = result.warnings();
    *run.mutable_assumed() = result.assumed();
    run.set_upgrade_blocked(std::ranges::any_of(result.upgrades(), IsBlocked));
  };
  if (variation.scenario) {
    const results::Simulate result =
        Simulate(std::move(own), *variation.scenario, variation.request).result;
    *run.mutable_summary() = result.summary();
    take_notes(result);
  } else {
    const results::Plan plan =
        PlanOnce(std::move(own), variation.request, LoadChanges(variation.request)).result;
    *run.mutable_summary() = AsOneMonth(plan);
    take_notes(plan);
    if (!plan.settled())
      run.add_warnings("Some plans never settle, and count as they were when they stopped.");
  }
  return run;
}

}  // namespace

std::size_t CountSweepRuns(const SweepQuestion& question) {
  Variation scratch{.scenario = question.scenario};
  for (const Setting& each : InOrderOfEffect(question.vary))
    WithinField("--vary", [&] { scratch.Take(each); });
  return CountRuns(AxesOf(question), question.seeds);
}

std::vector<std::string> VariedInputs(const SweepQuestion& question) {
  std::vector<std::string> paths;
  for (const auto& [name, value] : question.vary) {
    if (name == "scenario") {
      std::ranges::copy(LoadScenario(value).input_paths, std::back_inserter(paths));
    } else if (NamesWork(name) || name == "file" || name == "apply" || name == "catalog") {
      paths.push_back(value);
    }
  }
  return paths;
}

results::Sweep::Run RunOfSweep(const Cluster& cluster, const Request& request,
                               const SweepQuestion& question, std::size_t index) {
  return MakeRun(cluster, request, question, index, nullptr);
}

bool IsRunOfSweep(const results::Sweep::Run& run, const Request& request,
                  const SweepQuestion& question, std::size_t index) {
  if (index >= CountRuns(AxesOf(question), question.seeds)) return false;
  results::Sweep::Run expected;
  Variation variation{request, question.scenario};
  VaryForRun(question, index, variation, expected);
  const auto settings_of = [](const results::Sweep::Run& each) {
    return std::map<std::string, std::string>(each.settings().begin(), each.settings().end());
  };
  const double seconds = variation.scenario
                             ? std::chrono::duration<double>(variation.scenario->duration).count()
                             : kHoursInMonth * 3600;
  return settings_of(run) == settings_of(expected) && run.seed() == expected.seed() &&
         std::abs(run.summary().duration_seconds() - seconds) < 1;
}

results::Sweep SummariseSweep(const SweepQuestion& question,
                              std::vector<results::Sweep::Run> runs) {
  if (runs.size() != CountRuns(AxesOf(question), question.seeds))
    throw InputError("the runs are not those of this sweep");
  results::Sweep sweep;
  sweep.set_compares_plans(!question.scenario &&
                           std::ranges::count(question.vary, "scenario", &Setting::flag) == 0);
  for (const Axis& axis : AxesOf(question)) sweep.add_varied(axis.name);
  Compare(runs, question.seeds, sweep);

  Notes notes;
  for (results::Sweep::Run& run : runs) {
    notes.AddFrom(run);
    if (run.summary().cost_estimated()) sweep.set_cost_estimated(true);
    *sweep.add_runs() = std::move(run);
  }
  notes.CopyTo(sweep);
  return sweep;
}

Answer<results::Sweep> Sweep(Cluster cluster, const Request& request,
                             const SweepQuestion& question) {
  if (std::ranges::count(request.changes, "-", &Change::argument) > 0) {
    throw InputError("--apply",
                     "a sweep reads its manifests for each run, so they must be in a file");
  }
  if (std::ranges::any_of(question.vary, [](const Setting& each) { return each.value == "-"; }))
    throw InputError("--vary",
                     "a sweep reads a varied input for each run, so it must be in a file");
  std::vector<results::Sweep::Run> runs(CountSweepRuns(question));
  SharedScenarios shared;
  ForEachInParallel(
      runs.size(), request.reading.threads,
      [&](std::size_t index) { runs[index] = MakeRun(cluster, request, question, index, &shared); },
      "Sweeping", question.progress);
  results::Sweep sweep = SummariseSweep(question, std::move(runs));
  cluster.notes.AddFrom(sweep);
  return {std::move(sweep), std::move(cluster)};
}

}  // namespace plimsoll
