#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cli/command.h>
#include <plimsoll/formats/write/emitter.h>

namespace plimsoll {

// A condition from --fail-on or --fail-above. It holds if the named measure is above `limit`.
struct FailCondition {
  std::string measure;
  double limit = 0;
  std::string spelling;
};

enum class Output : std::uint8_t { kTable, kMarkdown, kJson, kYaml, kCsv, kLatex };

// A parsed command line.
struct Invocation {
  // Whether the whole result message is printed, and not a rendering of it.
  bool PrintsMessage() const { return output == Output::kJson || output == Output::kYaml; }

  Command command;
  Sources sources;
  Request request;

  Output output = Output::kTable;
  std::string save_path;
  std::string report_path;
  std::string events_path;
  std::string catalog_path;  // What `prices` writes.
  // The files and folders that the command reads besides those of `sources` and `request`.
  std::vector<std::string> other_inputs;
  bool needs_cluster = true;
  // The scenario has its own cluster, so the files in plimsoll.yaml are not read.
  bool brings_cluster = false;
  std::vector<FailCondition> conditions;
  bool timings = false;

  std::string config_path;  // Empty for the current folder's plimsoll.yaml.
  // That file's settings, until they are put under those of a scenario or of `request`.
  std::vector<Setting> config_settings;
  std::string config_note;  // What it gave this run; empty if nothing.
};

}  // namespace plimsoll
