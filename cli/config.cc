#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/config.h>
#include <plimsoll/cli/files.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/config_file.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

bool NamesCluster(const ConfigEntry& entry) {
  return entry.flag == "filename" || entry.flag == "live";
}

// The user may not have written the file: it comes with whatever folder they are in. So it
// cannot choose the server that gets their token either.
bool IsOnlyForCommandLine(std::string_view flag) {
  return flag == "save" || flag == "report" || flag == "events" || flag == "out" ||
         flag == "config" || flag == "help" || flag == "url" || flag.starts_with("prometheus") ||
         flag == "since" || flag == "until";
}

bool TakesMeasure(const Command& command, std::string_view flag, std::string_view value) {
  if (flag == "fail-on")
    return value == "warning" || std::ranges::count(command.fail_on, value) > 0;
  return std::ranges::count(command.fail_above, value.substr(0, value.find('='))) > 0;
}

class Config {
 public:
  Config(std::string path, std::vector<ConfigEntry> entries, const ParsedFlags& flags,
         Invocation& call)
      : path_(std::move(path)), entries_(std::move(entries)), flags_(flags), call_(call) {
    ForEachEntry([&](const ConfigEntry& entry) { CheckNames(entry); });
    KeepWhatTheCommandTakes();
  }

  void Prepare() {
    // What names the cluster comes last, because a scenario or `capture` may name one of its own.
    const std::vector<Change> own_changes = std::exchange(call_.request.changes, {});
    ForEachEntry([&](const ConfigEntry& entry) {
      if (!NamesCluster(entry) && entry.flag != "context") Take(entry);
    });
    call_.request.changes.insert(call_.request.changes.end(), own_changes.begin(),
                                 own_changes.end());
    if (call_.command.prepare) call_.command.prepare(call_);
    call_.request.settings =
        Overridden(std::exchange(call_.config_settings, {}), call_.request.settings);

    const bool has_cluster =
        call_.sources.live || !call_.sources.paths.empty() || call_.brings_cluster;
    ForEachEntry([&](const ConfigEntry& entry) {
      if (NamesCluster(entry) && has_cluster) overridden_.insert("--" + entry.flag);
      if (NamesCluster(entry) && !has_cluster) Take(entry);
    });
    ForEachEntry([&](const ConfigEntry& entry) {
      if (entry.flag == "context" && call_.sources.live) Take(entry);
    });
    call_.config_note = Note();
  }

 private:
  void ForEachEntry(auto visit) {
    for (const ConfigEntry& entry : entries_) {
      try {
        visit(entry);
      } catch (InputError& error) {
        error.AtLine(entry.line).InFile(path_);
        throw;
      }
    }
  }

  // Every name is checked, whichever command is run, so that a typing error does not lie hidden.
  void CheckNames(const ConfigEntry& entry) const {
    std::vector<std::string> commands;
    std::vector<std::string> known;
    for (const auto& [name, flag] : flags_) known.push_back(name);
    for (const Command& command : commands_) {
      commands.emplace_back(command.name);
      for (const Argument& argument : command.arguments) {
        if (argument.name.starts_with("--")) known.emplace_back(argument.name.substr(2));
      }
    }
    if (!entry.command.empty() && std::ranges::count(commands, entry.command) == 0) {
      throw InputError(fmt::format("{} is not a command, and only a command holds a map{}",
                                   Quoted(entry.command), Suggestion(entry.command, commands)));
    }
    if (IsOnlyForCommandLine(entry.flag))
      throw InputError(entry.flag, "goes only on the command line");
    const bool is_for_this = entry.command == call_.command.name;
    if (is_for_this ? !flags_.contains(entry.flag) : std::ranges::count(known, entry.flag) == 0) {
      std::erase(known, entry.flag);
      throw InputError(
          fmt::format("unknown flag {}{}", Quoted(entry.flag), Suggestion(entry.flag, known)));
    }
  }

  // A flag outside any command's map is for the commands that have it, and do not set it
  // themselves.
  void KeepWhatTheCommandTakes() {
    std::set<std::string> own;
    for (const ConfigEntry& entry : entries_) {
      if (entry.command == call_.command.name && !Accumulates(entry.flag)) own.insert(entry.flag);
    }
    std::erase_if(entries_, [&](const ConfigEntry& entry) {
      if (!entry.command.empty()) return entry.command != call_.command.name;
      // The flags for the user's own cluster would spoil the benchmark's scores.
      if (call_.command.name == "bench") return true;
      // The catalog that the other commands read is the one that `prices` is there to refresh.
      if (call_.command.name == "prices" && entry.flag == "catalog") return true;
      return !flags_.contains(entry.flag) || own.contains(entry.flag) ||
             (!call_.command.takes_changes && FindChangeType(entry.flag));
    });
    std::ranges::stable_partition(entries_, &std::string::empty, &ConfigEntry::command);
  }

  // Each use of such a flag, as of --nodes, is about something else.
  static bool Accumulates(std::string_view name) {
    return FindFlag(name) != nullptr && FindFlag(name)->use == Flag::Use::kAdjustment;
  }

  // The values, as uses of the flag on a command line in the current folder.
  std::vector<std::string> UsesOf(const ConfigEntry& entry) const {
    const Flag* setting = FindFlag(entry.flag);
    const std::string joined = fmt::format("{}", fmt::join(entry.values, ","));
    if (setting != nullptr && setting->use == Flag::Use::kValue) return {joined};
    if (flags_.at(entry.flag).is_switch) return {ResolvePlainScalar(joined).value_or(joined)};

    std::vector<std::string> uses = entry.values;
    if (entry.flag == "fail-on" || entry.flag == "fail-above") {
      const std::vector<std::string_view> measures = Split(joined, ",");
      uses.assign(measures.begin(), measures.end());
      std::erase_if(uses, [&](const std::string& use) {
        const auto takes = [&](const Command& each) { return TakesMeasure(each, entry.flag, use); };
        return entry.command.empty() && !takes(call_.command) &&
               std::ranges::any_of(commands_, takes);
      });
    }
    for (std::string& use : uses) {
      const bool is_path = entry.flag == "filename" || NamesInput({entry.flag, use});
      if (is_path && use != "-") use = (std::filesystem::path(path_).parent_path() / use).string();
    }
    return uses;
  }

  void Take(const ConfigEntry& entry) {
    const ParsedFlag& flag = flags_.at(entry.flag);
    if (flag.is_given && !Accumulates(entry.flag)) {
      overridden_.insert("--" + entry.flag);
      return;
    }
    for (const std::string& use : UsesOf(entry)) {
      taken_.insert("--" + entry.flag);
      if (FindFlag(entry.flag) == nullptr) {
        flag.take(use);
      } else {
        CheckSetting(call_.config_settings.emplace_back(Setting{entry.flag, use}));
      }
    }
  }

  std::string Note() const {
    const auto list = [](const std::set<std::string>& flags) {
      return ListOf(flags, flags.size());
    };
    if (taken_.empty() && overridden_.empty()) return "";
    return fmt::format(
        "{} gives {}.{}", path_, taken_.empty() ? "no flag" : list(taken_),
        overridden_.empty() ? "" : fmt::format(" This run overrides its {}.", list(overridden_)));
  }

  std::string path_;
  std::vector<ConfigEntry> entries_;
  const ParsedFlags& flags_;
  Invocation& call_;
  std::vector<Command> commands_ = Commands();
  std::set<std::string> taken_;
  std::set<std::string> overridden_;
};

}  // namespace

void PrepareWithConfig(const ParsedFlags& flags, Invocation& call) {
  const bool is_named = !call.config_path.empty();
  const std::string path = is_named ? call.config_path : std::string(kConfigFileName);
  std::error_code unreadable;
  std::optional<std::vector<ConfigEntry>> entries;
  if (is_named || std::filesystem::exists(path, unreadable)) entries = ReadConfigFile(path);
  if (is_named && !entries)
    throw InputError("has Kubernetes objects, which go after -f").InFile(path);

  Config(path, entries.value_or(std::vector<ConfigEntry>()), flags, call).Prepare();
  // The folder's own file is kept from harm even when --config names another.
  call.other_inputs.insert(call.other_inputs.end(), {path, std::string(kConfigFileName)});
}

}  // namespace plimsoll
