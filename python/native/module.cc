// The plimsoll._native module. Python passes each command as command-line arguments, so that every
// flag means the same in Python as on the command line.

#include <map>
#include <sstream>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <plimsoll/api/bench.h>
#include <plimsoll/api/plimsoll.h>
#include <plimsoll/cli/arguments.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/files.h>
#include <plimsoll/cli/outputs.h>
#include <plimsoll/cli/usage_flags.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/input_files.h>
#include <plimsoll/formats/manifests.h>
#include <plimsoll/formats/printable.h>

#include "columns.h"
#include "interruptible.h"
#include "pickling.h"
#include "plugins.h"

namespace plimsoll::python {
namespace {

using Words = std::vector<std::string>;

struct Call {
  // `manifests` has the text of each --apply, in order. An entry is empty if that --apply is a
  // path.
  Call(Words words, const Words& manifests, const pybind11::dict& plugins) {
    std::ostringstream help;
    std::optional<Invocation> parsed = ParseArguments(std::move(words), help, Preparation::kNone);
    if (!parsed) throw InputError("help() describes the functions");
    invocation = std::move(*parsed);
    auto text = manifests.begin();
    for (Change& change : invocation.request.changes) {
      if (change.type == Change::Type::kApply && text != manifests.end()) change.text = *text++;
    }
    invocation.request.stop = stop.get_token();
    AddPlugins(plugins, invocation.request);
  }

  Outcome Run(const Cluster& cluster, const std::function<Outcome(Cluster)>& run) const {
    return Interruptibly(stop, [&] { return RunAndSave(invocation, cluster, run); });
  }

  Invocation invocation;
  std::stop_source stop;
};

// The values of each flag, such as "--usage".
using UsageWords = std::map<std::string, Words, std::less<>>;

UsageSources UsageSourcesOf(const UsageWords& words) {
  UsageSources sources;
  for (const Argument& flag : UsageFlags(sources)) {
    const auto given = words.find(flag.name);
    if (given == words.end()) continue;
    for (const std::string& value : given->second)
      WithinField(flag.name, [&] { flag.take(value); });
  }
  return sources;
}

void BindInputs(pybind11::module_& module) {
  pybind11::enum_<Redaction>(module, "Redaction")
      .value("FULL", Redaction::kFull)
      .value("NONE", Redaction::kNone);
  module.def("identity_of_manifests", [](std::string path, std::string text) {
    return IdentityOfManifests(
        ReadManifests({Change::Type::kApply, std::move(path), std::move(text)}));
  });

  pybind11::class_<Cluster>(module, "Cluster")
      .def(pybind11::init([](Words paths, Words texts, bool live, std::string context,
                             std::string namespace_name, const UsageWords& usage) {
        const std::stop_source stop;
        const Sources sources{.live = live,
                              .context = std::move(context),
                              .paths = std::move(paths),
                              .texts = std::move(texts),
                              .usage = UsageSourcesOf(usage),
                              .stop = stop.get_token()};
        return Interruptibly(stop,
                             [&] { return LoadCluster(sources, {std::move(namespace_name)}); });
      }))
      .def("save", &SaveCluster, pybind11::call_guard<pybind11::gil_scoped_release>())
      .def(
          "to_json",
          [](const Cluster& cluster, Redaction redaction) {
            std::string json;
            WriteCluster(
                cluster, TextFormat::kJson, [&](std::string_view bytes) { json += bytes; },
                redaction);
            return json;
          },
          pybind11::call_guard<pybind11::gil_scoped_release>())
      .def("warnings", [](const Cluster& cluster) { return cluster.notes.warnings(); })
      .def("nodes", &NodeFrame)
      .def("pods", &PodFrame)
      .def("node_count",
           [](const Cluster& cluster) {
             return std::ranges::count(cluster.nodes, false, &Node::removed);
           })
      .def("pod_count",
           [](const Cluster& cluster) {
             return std::ranges::count_if(
                 cluster.pods, [](const Pod& pod) { return pod.state != Pod::State::kGone; });
           })
      .def(pybind11::pickle(&StateOfCluster, &ClusterOfState));

  pybind11::class_<Scenario>(module, "Scenario")
      .def(pybind11::init([](const std::string& source, bool is_text, const Call& call) {
        const ReadOptions& options = call.invocation.request.reading;
        return Interruptibly(call.stop, [&] {
          return is_text ? ParseScenario(source, options) : LoadScenario(source, options);
        });
      }))
      .def_readonly("files", &Scenario::files)
      .def_readonly("input_paths", &Scenario::input_paths)
      .def("brings_its_cluster", &BringsItsCluster)
      .def("identity", &IdentityOfScenario)
      .def("settings",
           [](const Scenario& scenario) {
             std::vector<std::pair<std::string, std::string>> settings;
             for (const auto& [flag, value] : scenario.settings) settings.emplace_back(flag, value);
             return settings;
           })
      .def(pybind11::pickle(&StateOfScenario, &ScenarioOfState));
}

void BindFiles(pybind11::module_& module) {
  module.def("files_at", [](const Words& paths) { return FilesAt(paths); });
  module.def("kubeconfig_files", &KubeconfigFiles);
  module.def("check_outputs",
             [](const std::map<std::string, std::string>& paths, const Words& inputs) {
               std::vector<OutputPath> outputs;
               for (const auto& [name, path] : paths) outputs.push_back({name, path});
               CheckOutputPaths(outputs, inputs);
             });
}

void BindCommands(pybind11::module_& module) {
  pybind11::class_<Outcome>(module, "Outcome")
      .def("json", [](const Outcome& outcome) { return ToJson(*outcome.result); })
      .def("latex",
           [](const Outcome& outcome) {
             if (!outcome.write_latex)
               throw InputError("only the result of bench has a LaTeX table");
             std::string text;
             outcome.write_latex([&](std::string_view bytes) { text += bytes; });
             return text;
           })
      .def("table", [](const Outcome& outcome) { return TableOf(outcome, /*colour=*/false); })
      .def("warnings",
           [](const Outcome& outcome) {
             Words warnings = outcome.cluster.notes.warnings();
             for (std::string& each : warnings) each = Printable(each);
             return warnings;
           })
      .def_readonly("cluster", &Outcome::cluster);

  pybind11::class_<Call>(module, "Call")
      .def(pybind11::init<Words, const Words&, const pybind11::dict&>())
      .def("run",
           [](const Call& call, const Cluster& cluster) {
             return call.Run(cluster, [&](Cluster own) {
               return call.invocation.command.run(std::move(own), call.invocation);
             });
           })
      .def("report",
           [](const Call& call, const Outcome& outcome, const Cluster& before) {
             return ReportOf(outcome, before, call.invocation);
           })
      .def("input_files", [](const Call& call) { return InputFilesOf(call.invocation); })
      .def("outputs",
           [](const Call& call) {
             std::map<std::string, std::string> paths;
             for (const auto& [name, path] : OutputsOf(call.invocation)) paths[name] = path;
             return paths;
           })
      .def("stop", [](Call& call) { call.stop.request_stop(); });

  module.def("takes_one_value", [](std::string_view name) {
    return FindFlag(name) != nullptr && FindFlag(name)->use == Flag::Use::kValue;
  });
}

struct SteppedRun {
  SteppedRun(const Call& given, const Cluster& cluster, const Scenario& scenario, bool keeps_events)
      : call(given), before(cluster), simulation(Interruptibly(call.stop, [&] {
          const EventSink keep = [kept = events](const results::Event& event) {
            kept->push_back(ToJson(event));
          };
          return Simulation(cluster, scenario, call.invocation.request,
                            keeps_events ? keep : nullptr);
        })) {}

  const Call& call;
  const Cluster& before;
  std::shared_ptr<Words> events = std::make_shared<Words>();
  Simulation simulation;
};

void BindSimulation(pybind11::module_& module) {
  pybind11::class_<SteppedRun>(module, "Simulation")
      .def(pybind11::init<const Call&, const Cluster&, const Scenario&, bool>(),
           pybind11::keep_alive<1, 2>(), pybind11::keep_alive<1, 3>())
      .def("elapsed", [](const SteppedRun& run) { return run.simulation.elapsed().count(); })
      .def("duration", [](const SteppedRun& run) { return run.simulation.duration().count(); })
      .def("run_until",
           [](SteppedRun& run, std::int64_t micros) {
             Interruptibly(run.call.stop, [&] { run.simulation.RunUntil(Duration(micros)); });
           })
      .def("state", [](const SteppedRun& run) { return ToJson(run.simulation.State()); })
      .def("resize",
           [](SteppedRun& run, const std::string& group, int size) {
             Interruptibly(run.call.stop, [&] { run.simulation.Resize(group, size); });
           })
      .def("scale",
           [](SteppedRun& run, const std::string& workload, int replicas) {
             Interruptibly(run.call.stop, [&] { run.simulation.Scale(workload, replicas); });
           })
      // A whole step of an environment. It is short, so it does not start a thread to watch for
      // Ctrl-C.
      .def(
          "act",
          [](SteppedRun& run, const std::map<std::string, int>& sizes, std::int64_t until) {
            run.simulation.Resize(sizes);
            run.simulation.RunUntil(Duration(until));
            return ToJson(run.simulation.State());
          },
          pybind11::call_guard<pybind11::gil_scoped_release>())
      .def("take_events", [](SteppedRun& run) { return std::exchange(*run.events, {}); })
      .def("finish", [](SteppedRun& run) {
        return run.call.Run(run.before, [&](const Cluster& /*before*/) {
          return OutcomeOf(std::move(run.simulation).Finish());
        });
      });
  module.def("parse_span", [](std::string_view text) { return ParseSpan(text).count(); });
}

std::vector<results::Sweep::Run> RunsOf(const Words& wires) {
  std::vector<results::Sweep::Run> runs;
  for (const std::string& wire : wires) {
    if (!runs.emplace_back().ParseFromString(wire))
      throw InputError("a run that was kept is damaged");
  }
  return runs;
}

void BindBench(pybind11::module_& module) {
  pybind11::class_<BenchQuestion>(module, "Bench")
      .def(pybind11::init<Words, int, bool>())
      .def("inputs", &BenchInputs)
      .def("count",
           [](const BenchQuestion& question, const Call& call) {
             return CountBenchRuns(call.invocation.request, question);
           })
      .def("run",
           [](const BenchQuestion& question, const Call& call, const Cluster& cluster,
              std::size_t index) {
             return pybind11::bytes(Interruptibly(call.stop, [&] {
               return RunOfBench(cluster, call.invocation.request, question, index)
                   .SerializeAsString();
             }));
           })
      .def("summarise", [](const BenchQuestion& question, const Call& call, const Cluster& cluster,
                           const Words& wires) {
        return call.Run(cluster, [&](Cluster own) {
          results::Bench bench = SummariseBench(call.invocation.request, question, RunsOf(wires));
          own.notes.AddFrom(bench);
          return OutcomeOf<results::Bench>({std::move(bench), std::move(own)});
        });
      });
}

// A row for each flag: its command or else "", its name, its value's name, whether it can be
// repeated, and its help. scripts/generate_flags.py makes the keywords from them.
auto FlagRows() {
  std::vector<
      std::tuple<std::string_view, std::string_view, std::string_view, bool, std::string_view>>
      rows;
  for (const ChangeFlag& each : ChangeFlags())
    rows.emplace_back("", each.name, each.value_name, true, each.help);
  for (const Flag& each : Flags()) {
    const std::string_view value_name = each.value_name.empty() ? "VALUE" : each.value_name;
    rows.emplace_back("", each.name, each.use == Flag::Use::kSwitch ? "" : value_name,
                      each.use >= Flag::Use::kList, each.help);
  }
  for (const Command& command : Commands()) {
    for (const Argument& each : command.arguments) {
      if (each.name.starts_with("--"))
        rows.emplace_back(command.name, each.name.substr(2), each.value_name, false, each.help);
    }
  }
  return rows;
}

// Turns "--max-nodes-total" into "max_nodes_total", unless it is quoted from the user's input.
std::string WithKeywords(const InputError& error) {
  std::string text = error.what();
  if (!error.file().empty()) return text;
  for (std::size_t at = text.find("--"); at != std::string::npos; at = text.find("--", at + 1)) {
    if ((at > 0 && text[at - 1] != ' ' && text[at - 1] != '(') ||
        std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '"') % 2 == 1)
      continue;
    text.erase(at, 2);
    for (; at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '-');
         ++at) {
      if (text[at] == '-') text[at] = '_';
    }
  }
  if (text.starts_with("unknown flag ")) text.replace(0, 12, "unknown keyword");
  return text;
}

void BindSweep(pybind11::module_& module) {
  pybind11::class_<SweepQuestion>(module, "Sweep")
      .def(pybind11::init([](const std::vector<std::pair<std::string, std::string>>& vary,
                             int seeds, std::optional<Scenario> scenario) {
        SweepQuestion question{.seeds = seeds, .scenario = std::move(scenario)};
        for (const auto& [name, value] : vary) question.vary.push_back({name, value});
        return question;
      }))
      .def("count", &CountSweepRuns)
      .def("varied_inputs", &VariedInputs)
      .def("run",
           [](const SweepQuestion& question, const Call& call, const Cluster& cluster,
              std::size_t index) {
             return pybind11::bytes(Interruptibly(call.stop, [&] {
               return RunOfSweep(cluster, call.invocation.request, question, index)
                   .SerializeAsString();
             }));
           })
      .def("has_run",
           [](const SweepQuestion& question, const Call& call, std::size_t index,
              const std::string& wire) {
             results::Sweep::Run run;
             return run.ParseFromString(wire) &&
                    IsRunOfSweep(run, call.invocation.request, question, index);
           })
      .def("summarise", [](const SweepQuestion& question, const Call& call, const Cluster& cluster,
                           const Words& wires, const Words& warnings) {
        return call.Run(cluster, [&](Cluster own) {
          results::Sweep sweep = SummariseSweep(question, RunsOf(wires));
          for (const std::string& each : warnings) sweep.add_warnings(each);
          own.notes.AddFrom(sweep);
          return OutcomeOf<results::Sweep>({std::move(sweep), std::move(own)});
        });
      });
}

}  // namespace
}  // namespace plimsoll::python

PYBIND11_MODULE(_native, module) {
  module.attr("version") = PLIMSOLL_VERSION;
  static const pybind11::handle kInputError =
      pybind11::exception<plimsoll::InputError>(module, "InputError", PyExc_ValueError).release();
  pybind11::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const plimsoll::InputError& error) {
      PyErr_SetString(kInputError.ptr(),
                      plimsoll::Printable(plimsoll::python::WithKeywords(error)).c_str());
    }
  });
  module.def("flag_rows", &plimsoll::python::FlagRows);
  kInputError.attr("__module__") = "plimsoll";
  kInputError.attr("__doc__") = "Bad input. The message names the file, the object and the field.";
  plimsoll::python::BindCommands(module);
  plimsoll::python::BindInputs(module);
  plimsoll::python::BindFiles(module);
  plimsoll::python::BindSimulation(module);
  plimsoll::python::BindSweep(module);
  plimsoll::python::BindBench(module);
}
