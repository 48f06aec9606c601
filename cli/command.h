#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <plimsoll/api/api.h>
#include <plimsoll/config/flag_values.h>
#include <plimsoll/report/csv_writer.h>
#include <plimsoll/report/html/figures.h>
#include <plimsoll/report/latex_writer.h>
#include <plimsoll/report/tables.h>

namespace plimsoll {

struct Invocation;

// The named values that --fail-on and --fail-above test.
using Measures = std::map<std::string, double>;

// Any command's answer.
struct Outcome {
  std::unique_ptr<google::protobuf::Message> result;
  Cluster cluster;
  std::function<void(const results::Timings&)> set_timings;
  std::function<void(Page&)> render;
  std::vector<std::string> assumed;
  // These three are null for most commands.
  std::function<void(HtmlPage&)> draw;
  std::function<void(const ByteSink&)> write_csv;
  std::function<void(const ByteSink&)> write_latex;
  Measures measures;
};

template <typename Result>
Outcome OutcomeOf(Answer<Result> answer, Measures (*measure)(const Result&) = nullptr) {
  auto owned = std::make_unique<Result>(std::move(answer.result));
  Result& result = *owned;
  Outcome outcome{
      .result = std::move(owned),
      .cluster = std::move(answer.cluster),
      .set_timings =
          [&result](const results::Timings& timings) { *result.mutable_timings() = timings; },
      .render = [&result](Page& page) { Render(result, page); },
      .assumed = {result.assumed().begin(), result.assumed().end()},
      .measures = measure != nullptr ? measure(result) : Measures()};
  outcome.measures["warning"] = result.warnings_size();
  if constexpr (requires(HtmlPage& page) { Draw(result, page); }) {
    outcome.draw = [&result](HtmlPage& page) { Draw(result, page); };
  }
  if constexpr (requires(const ByteSink& sink) { WriteCsv(result, sink); }) {
    outcome.write_csv = [&result](const ByteSink& sink) { WriteCsv(result, sink); };
  }
  if constexpr (requires(const ByteSink& sink) { WriteLatex(result, sink); }) {
    outcome.write_latex = [&result](const ByteSink& sink) { WriteLatex(result, sink); };
  }
  return outcome;
}

// An argument that only one command takes.
struct Argument {
  // Such as "--by". A name without dashes takes all the positional arguments.
  std::string_view name;
  std::string_view value_name;  // Empty for a switch.
  std::string_view help;
  // Called for each use, in order. Throws InputError.
  std::function<void(const std::string&)> take;
};

inline Argument Switch(std::string_view name, std::string_view help, bool& value) {
  return {name, "", help, [&value](const std::string& text) { ReadFlagValue(text, value); }};
}

struct Command {
  std::string_view name;  // "explain pods" is `pods` under `explain`.
  std::string_view question;
  std::string_view examples;
  // The measures that the two flags accept for this command, besides `warning`.
  std::vector<std::string> fail_on;
  std::vector<std::string> fail_above;
  bool has_csv = false;
  bool has_latex = false;
  bool takes_changes = true;
  std::vector<Argument> arguments;
  // Completes the command line, before any input is read. May be null. Throws InputError.
  std::function<void(Invocation&)> prepare;
  std::function<Outcome(Cluster, const Invocation&)> run;
};

}  // namespace plimsoll
