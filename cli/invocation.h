#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cli/command.h>
#include <plimsoll/formats/write/emitter.h>

namespace plimsoll {

// From --fail-on and --fail-above: it holds if the answer's measure of that name is above `limit`.
struct FailCondition {
  std::string measure;
  double limit = 0;
  std::string spelling;
};

// A command line, understood.
struct Invocation {
  Command command;
  Sources sources;
  Request request;

  std::optional<TextFormat> format;  // Absent for a table.
  bool as_csv = false;
  std::string save_path;
  std::string report_path;
  bool needs_cluster = true;
  std::vector<FailCondition> conditions;
  bool timings = false;
};

}  // namespace plimsoll
