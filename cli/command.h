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
#include <plimsoll/formats/tables.h>

namespace plimsoll {

struct Invocation;

// What --fail-on and --fail-above look at.
using Measures = std::map<std::string, double>;

// Any command's answer.
struct Outcome {
  std::unique_ptr<google::protobuf::Message> result;
  Cluster cluster;
  std::function<void(const results::Timings&)> set_timings;
  std::function<void(Page&)> render;
  Measures measures;
};

template <typename Result>
Outcome OutcomeOf(Answer<Result> answer, Measures (*measure)(const Result&)) {
  auto owned = std::make_unique<Result>(std::move(answer.result));
  Result& result = *owned;
  Measures measures = measure(result);
  measures["warning"] = result.warnings_size();
  return {std::move(owned), std::move(answer.cluster),
          [&result](const results::Timings& timings) { *result.mutable_timings() = timings; },
          [&result](Page& page) {
            Render(result, page);
            page.List("Assumed: ", result.assumed());
          },
          std::move(measures)};
}

// An argument that only one command takes.
struct Argument {
  std::string_view name;        // "--by"; without dashes, it stands for all the bare words.
  std::string_view value_name;  // Empty for a switch.
  std::string_view help;
  std::function<void(const std::string&)> take;  // Each use, in order. Throws InputError.
};

inline Argument Switch(std::string_view name, std::string_view help, bool& value) {
  return {name, "", help, [&value](const std::string& text) { ReadFlagValue(text, value); }};
}

struct Command {
  std::string_view name;  // "explain pods" is `pods` under `explain`.
  std::string_view question;
  std::string_view examples;
  // Its measures, besides `warning`.
  std::vector<std::string> fail_on;
  std::vector<std::string> fail_above;
  std::vector<Argument> arguments;
  // Completes the command line, before any input is read. May be null. Throws InputError.
  std::function<void(Invocation&)> prepare;
  std::function<Outcome(Cluster, const Invocation&)> run;
};

}  // namespace plimsoll
