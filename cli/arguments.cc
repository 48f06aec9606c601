#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cli/arguments.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/config.h>
#include <plimsoll/cli/usage_flags.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/save.h>

namespace plimsoll {
namespace {

constexpr const char* kOverview =
    "Plimsoll tells what a Kubernetes cluster will do before it does it.";
constexpr const char* kFirstSteps = R"(Examples:
  plimsoll explain nodes --live
  plimsoll capture cluster.json
  plimsoll show -f cluster.json
  plimsoll explain pods -f cluster.json
  plimsoll plan -f cluster.json --scale all=max

Exit status: 0 answered, 1 a --fail- condition holds, 2 bad input or usage.)";

using Handler = std::function<void(const std::string&)>;

// Every use of the option goes to `handle`, in the order of the command line.
CLI::Option* AddValue(CLI::App& app, const std::string& names, std::string_view value_name,
                      std::string_view help, const Handler& handle) {
  return app.add_option_function<std::string>(names, handle, std::string(help))
      ->type_name(std::string(value_name))
      ->allow_extra_args(false)
      ->trigger_on_parse();
}

CLI::Option* AddSwitch(CLI::App& app, const std::string& name, std::string_view help,
                       const Handler& handle) {
  return app.add_flag(name)->description(std::string(help))->each(handle)->trigger_on_parse();
}

void CheckChoice(const std::string& flag, const std::string& name,
                 const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) > 0) return;
  throw InputError(flag, known.empty() ? "this command has nothing to measure"
                                       : fmt::format("{} is not one of {}", Quoted(name),
                                                     fmt::join(known, ", ")));
}

void AddConditions(CLI::App& app, const Command& command, Invocation& call) {
  std::vector<std::string> states = command.fail_on;
  states.emplace_back("warning");
  AddValue(app, "--fail-on", "WHAT",
           fmt::format("Exit with 1 on any of: {}", fmt::join(states, ", ")),
           [&call, states](const std::string& text) {
             for (const std::string_view name : Split(text, ",")) {
               CheckChoice("--fail-on", std::string(name), states);
               call.conditions.push_back({std::string(name), 0, fmt::format("--fail-on {}", name)});
             }
           });
  AddValue(app, "--fail-above", "WHAT=N",
           fmt::format("Exit with 1 above a limit on: {}", fmt::join(command.fail_above, ", ")),
           [&](const std::string& text) {
             const std::string name = text.substr(0, text.find('='));
             CheckChoice("--fail-above", name, command.fail_above);
             const std::optional<double> limit =
                 ParseNumber(text.substr(std::min(name.size() + 1, text.size())));
             if (!limit)
               throw InputError("--fail-above", fmt::format("needs a number, as in {}=100", name));
             call.conditions.push_back({name, *limit, "--fail-above " + text});
           })
      ->group(command.fail_above.empty() ? "" : "Options");
}

void AddInputAndOutput(CLI::App& app, const Command& command, Invocation& call) {
  AddValue(app, "-f,--filename", "PATH",
           "The cluster: a JSON or YAML file, a .gz, a folder, or -. Repeatable",
           [&](const std::string& path) { call.sources.paths.push_back(path); });
  app.add_flag("--live", call.sources.live, "The cluster as your kubectl sees it; -f adds to it");
  AddValue(app, "--context", "NAME", "kubectl's context, for --live [the current one]",
           [&](const std::string& name) { call.sources.context = name; });
  AddValue(app, "-n,--namespace", "NAME", "For manifests and names that have none [default]",
           [&](const std::string& name) { call.request.reading.default_namespace = name; });
  AddValue(app, "--config", "FILE", "Flags that would otherwise be repeated [./plimsoll.yaml]",
           [&](const std::string& path) { call.config_path = path; });
  std::vector<std::string> formats = {"table", "markdown", "json", "yaml"};
  if (command.has_csv) formats.emplace_back("csv");
  if (command.has_latex) formats.emplace_back("latex");
  AddValue(app, "-o,--output", "FORMAT", fmt::format("{} [table]", fmt::join(formats, ", ")),
           [&call, formats](const std::string& text) {
             const std::string name = Lowercase(text);
             CheckChoice("--output", name, formats);
             static const std::map<std::string, Output> kOutputs = {
                 {"table", Output::kTable}, {"markdown", Output::kMarkdown},
                 {"json", Output::kJson},   {"yaml", Output::kYaml},
                 {"csv", Output::kCsv},     {"latex", Output::kLatex}};
             call.output = kOutputs.at(name);
           });
  AddValue(app, "--report", "FILE.html", "Also write the answer as one self-contained page",
           [&](const std::string& path) {
             if (!Lowercase(path).ends_with(".html") && !Lowercase(path).ends_with(".htm"))
               throw InputError("--report", "the name must end in .html");
             call.report_path = path;
           });
  AddValue(app, "--save", "FILE", "Write the resulting cluster, as .json, .yaml or .plim",
           [&](const std::string& path) {
             CheckSavePath(path);
             call.save_path = path;
           });
  AddValue(app, "--threads", "N",
           "How many threads to use; it never changes the answer [every core]",
           [&](const std::string& text) {
             call.request.reading.threads = ParseInteger<int>(text).value_or(0);
             if (call.request.reading.threads < 1)
               throw InputError("--threads", Quoted(text) + " is not a number from 1 up");
           });
  app.add_flag("--timings", call.timings, "Also say how long reading and deciding took");
}

void AddChanges(CLI::App& app, Invocation& call) {
  for (const ChangeFlag& flag : ChangeFlags()) {
    AddValue(app, fmt::format("--{}", flag.name), flag.value_name, flag.help,
             [&](const std::string& text) { call.request.changes.push_back({flag.type, text}); })
        ->group(
            "Changes, made in order (WORKLOAD is KIND/[NAMESPACE/]NAME, ns/NAME, a selector or "
            "all; NODES a node, a group or a selector)");
  }
}

void AddSettings(CLI::App& app, Invocation& call) {
  for (const Flag& flag : Flags()) {
    const std::string name = fmt::format("--{}", flag.name);
    const Handler add = [&](const std::string& value) {
      call.request.settings.push_back({std::string(flag.name), value});
      CheckSetting(call.request.settings.back());
    };
    CLI::Option* option = flag.use == Flag::Use::kSwitch
                              ? AddSwitch(app, name, flag.help, add)
                              : AddValue(app, name, flag.value_name, flag.help, add);
    if (flag.owner == Flag::Owner::kAutoscaler)
      option->group("The Cluster Autoscaler's flags, which override those of its pod");
    if (flag.owner == Flag::Owner::kKarpenter)
      option->group("Karpenter's flags, which override those of its pod");
    if (flag.owner == Flag::Owner::kApiServer) option->group("The API server's flags");
    if (flag.owner == Flag::Owner::kControllers)
      option->group("The controller manager's and the descheduler's flags, for simulations");
    if (flag.help.empty()) option->group("");
  }
}

void AddArgument(CLI::App& app, const Argument& argument) {
  const std::string name(argument.name);
  const Handler take = [argument](const std::string& text) {
    try {
      argument.take(text);
    } catch (const InputError& error) {
      throw InputError(std::string(argument.name), error.what());
    }
  };
  if (!name.starts_with('-')) {
    app.add_option(name)
        ->description(std::string(argument.help))
        ->expected(0, -1)
        ->allow_extra_args()
        ->take_all()
        ->each(take);
  } else if (argument.value_name.empty()) {
    AddSwitch(app, name, argument.help, take);
  } else {
    AddValue(app, name, argument.value_name, argument.help, take);
  }
}

void AddCommand(CLI::App& program, const Command& command, bool with_flags, Invocation& call) {
  const std::vector<std::string_view> words = Split(command.name, " ");
  CLI::App& parent =
      words.size() == 1 ? program : *program.get_subcommand(std::string(words.front()));
  CLI::App& app = *parent.add_subcommand(std::string(words.back()), std::string(command.question));
  app.footer(fmt::format("Examples:\n{}", command.examples));
  app.preparse_callback([&](std::size_t) { call.command = command; });

  if (words.size() > 1 && words.back().ends_with('s')) {
    app.alias(std::string(words.back().substr(0, words.back().size() - 1)));
  }
  if (!with_flags) return;
  AddInputAndOutput(app, command, call);
  AddConditions(app, command, call);
  for (const Argument& argument : command.arguments) AddArgument(app, argument);
  for (const Argument& argument : UsageFlags(call.sources.usage)) AddArgument(app, argument);
  AddChanges(app, call);
  AddSettings(app, call);
}

ParsedFlags FlagsOfChosenCommand(CLI::App& program) {
  CLI::App* app = &program;
  while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
  ParsedFlags flags;
  for (CLI::Option* option : app->get_options()) {
    const Handler take = [option](const std::string& text) {
      try {
        option->clear();
        option->add_result(text)->run_callback();
      } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
      }
    };
    for (const std::string& name : option->get_lnames()) {
      flags[name] = {option->get_expected_max() == 0, option->count() > 0, take};
    }
  }
  return flags;
}

void CheckNothingIsLeft(const CLI::App& program, const ParsedFlags& flags, const Invocation& call) {
  std::vector<std::string> known;
  for (const auto& [name, flag] : flags) known.push_back("--" + name);
  std::vector<std::string> left = program.remaining(true);
  std::erase(left, "--");
  if (!call.command.run) {
    std::vector<std::string> names;
    for (const Command& command : Commands()) names.emplace_back(command.name);
    const bool is_wrong = !left.empty() && !left.front().starts_with('-');
    throw InputError(fmt::format(
        "{}; the commands are {}",
        is_wrong ? "unknown command " + Quoted(left.front()) : "a command must come first",
        ListOf(names, names.size())));
  }
  if (left.empty()) return;
  // Reports only the flag's name, since the value of a flag pasted by mistake may be a secret.
  const std::string word = left.front().substr(0, left.front().find('='));
  throw InputError(
      word.starts_with('-')
          ? fmt::format("unknown flag {}{}", word, Suggestion(word, known))
          : fmt::format("unexpected argument {}; a file needs -f before it", Quoted(word)));
}

void CheckInputs(const Invocation& call) {
  const Sources& sources = call.sources;
  if (sources.paths.empty() && !sources.live && call.needs_cluster) {
    throw InputError("no cluster was given; name a dump with -f PATH, or use --live");
  }
  if (!sources.context.empty() && !sources.live) throw InputError("--context", "needs --live");
  const auto reads_stdin = [](const Change& each) {
    return each.type == Change::Type::kApply && each.argument == "-";
  };
  if (std::ranges::count(call.sources.paths, "-") + std::ranges::count(sources.usage.paths, "-") +
          std::ranges::count_if(call.request.changes, reads_stdin) >
      1) {
    throw InputError("standard input can be read only once");
  }
}

}  // namespace

std::optional<Invocation> ParseArguments(std::vector<std::string> words, std::ostream& out,
                                         Preparation preparation) {
  Invocation call;
  CLI::App program(kOverview, "plimsoll");
  program.allow_extras()->require_subcommand(0, 1);
  program.get_formatter()->column_width(40);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  program.set_version_flag("--version", "plimsoll " PLIMSOLL_VERSION);
  const std::vector<Command> commands = Commands();
  for (const Command& command : commands) {
    if (command.name == "explain pods")
      program.add_subcommand("explain", "Why? Ask of pods, nodes or scale-up");
    // Only the named command gets its flags. Building them for every command would take as long as
    // analysing a small cluster.
    AddCommand(program, command, std::ranges::count(words, Split(command.name, " ").front()) > 0,
               call);
  }
  program.footer(kFirstSteps);

  if (words.empty() || words.front() == "help") words = {"--help"};
  std::ranges::reverse(words);
  try {
    program.parse(words);
  } catch (const CLI::Success& request) {
    program.exit(request, out);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  const ParsedFlags flags = FlagsOfChosenCommand(program);
  CheckNothingIsLeft(program, flags, call);
  if (preparation == Preparation::kNone) return call;
  PrepareWithConfig(flags, call);
  CheckInputs(call);
  return call;
}

}  // namespace plimsoll
