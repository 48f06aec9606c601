#include <algorithm>
#include <utility>

#include <plimsoll/api/sweep.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/files.h>
#include <plimsoll/cli/invocation.h>
#include <plimsoll/cli/values.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>
#include <plimsoll/report/event_file.h>

// The two commands that take a scenario.
namespace plimsoll {
namespace {

struct ScenarioArguments {
  std::vector<std::string> paths;
  std::string events_path;
  SweepQuestion question;

  Argument Positional(std::string_view help) {
    return {"SCENARIO", "", help, [this](const std::string& path) { paths.push_back(path); }};
  }

  // The command line's files come after the scenario's, and so override them.
  void Load(Invocation& call) {
    if (paths.size() > 1)
      throw InputError("there can be only one SCENARIO; other files need -f before them");
    if (paths.empty()) return;
    Scenario& scenario =
        question.scenario.emplace(LoadScenario(paths.front(), call.request.reading));
    scenario.settings = Overridden(std::exchange(call.config_settings, {}), scenario.settings);
    call.sources.paths.insert(call.sources.paths.begin(), scenario.files.begin(),
                              scenario.files.end());
    call.other_inputs = scenario.input_paths;
    call.brings_cluster = !scenario.built_in.empty();
    call.needs_cluster = !BringsItsCluster(scenario);
  }
};

Measures MeasureRun(const results::Simulate& run) {
  const results::Summary& summary = run.summary();
  const double months = summary.duration_seconds() / 3600 / kHoursInMonth;
  return {{"pending", summary.pending_count()},
          {"rejected", run.rejected_size()},
          {"blocked", std::ranges::count_if(run.upgrades(), IsBlocked)},
          {"nodes", summary.peak_node_count()},
          {"monthly-cost", months > 0 ? summary.total_cost() / months : 0},
          {"wait-p99", summary.pending_seconds_p99()}};
}

Outcome RunScenario(Cluster cluster, const Request& request, const Scenario& scenario,
                    const std::string& events_path) {
  if (events_path.empty())
    return OutcomeOf(Simulate(std::move(cluster), scenario, request), MeasureRun);
  EventFile events(events_path);
  Answer<results::Simulate> answer =
      Simulate(std::move(cluster), scenario, request,
               [&](const results::Event& event) { events.Add(event); });
  events.Commit();
  return OutcomeOf(std::move(answer), MeasureRun);
}

Setting ReadVariation(std::string_view text) {
  if (text.starts_with("--")) text.remove_prefix(2);
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw InputError(Quoted(text) + " is not NAME=VALUE");
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

}  // namespace

Command SimulateCommand() {
  const auto given = std::make_shared<ScenarioArguments>();
  return {
      .name = "simulate",
      .question = "What happens over time?",
      .examples =
          "  plimsoll simulate sims/daily-cycle/scenario.yaml --report day.html\n"
          "  plimsoll simulate sale.yaml -f cluster.json --expander=price --events events.jsonl",
      .fail_on = {"pending", "rejected", "blocked"},
      .fail_above = {"nodes", "monthly-cost", "wait-p99"},
      .has_csv = true,
      .arguments = {given->Positional("A Scenario file, or bench:NAME"),
                    {"--events", "FILE",
                     "Write each decision and its reason, as JSON lines or .csv",
                     [given](const std::string& path) { given->events_path = path; }}},
      .prepare =
          [given](Invocation& call) {
            if (given->paths.empty())
              throw InputError("simulate needs a SCENARIO file; sims/ has examples");
            given->Load(call);
            call.events_path = given->events_path;
          },
      .run =
          [given](Cluster cluster, const Invocation& call) {
            return RunScenario(std::move(cluster), call.request,
                               given->question.scenario.value_or(Scenario()), call.events_path);
          }};
}

Command SweepCommand() {
  const auto given = std::make_shared<ScenarioArguments>();
  return {
      .name = "sweep",
      .question = "Which settings are best?",
      .examples =
          "  plimsoll sweep day.yaml --vary expander=least-waste --vary expander=price --seeds 10\n"
          "  plimsoll sweep day.yaml --vary nodeStartup=1m --vary nodeStartup=3m -o csv\n"
          "  plimsoll sweep -f cluster.json --vary file=spread.yaml --vary file=pack.yaml",
      .has_csv = true,
      .arguments =
          {given->Positional("A Scenario file; without one, plans are compared"),
           {"--vary", "NAME=VALUE",
            "A value to try, such as expander=price. NAME is a flag, a change, a scenario's time "
            "such as nodeStartup, or one of file, scenario, trace and load. Repeatable",
            [given](const std::string& text) {
              given->question.vary.push_back(ReadVariation(text));
            }},
           {"--seeds", "N", "Runs of each combination [1]",
            [given](const std::string& text) {
              given->question.seeds = ReadCount(text, limits::kSweepRuns);
            }}},
      .prepare =
          [given](Invocation& call) {
            if (!call.save_path.empty())
              throw InputError("--save",
                               "a sweep ends in many clusters; save one with plan or simulate");
            given->Load(call);
            CountSweepRuns(given->question);
            std::ranges::copy(VariedInputs(given->question), std::back_inserter(call.other_inputs));
            for (const Setting& each : given->question.vary) {
              if (each.flag == "file" || each.flag == "scenario") call.needs_cluster = false;
              call.brings_cluster |= each.flag == "scenario";
            }
          },
      .run =
          [given](Cluster cluster, const Invocation& call) {
            given->question.progress = call.sources.progress;
            return OutcomeOf(Sweep(std::move(cluster), call.request, given->question));
          }};
}

}  // namespace plimsoll
