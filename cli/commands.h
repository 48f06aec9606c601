#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cli/invocation.h>
#include <plimsoll/formats/tables/page.h>

namespace plimsoll {

// Any command's answer.
struct Outcome {
  std::unique_ptr<google::protobuf::Message> result;
  Cluster cluster;
  std::function<void(const results::Timings&)> set_timings;
  std::function<void(Page&)> render;
  std::map<std::string, double> measures;
};

struct Command {
  std::string_view name;  // "explain pods" is `pods` under `explain`.
  std::string_view question;
  std::string_view examples;
  // What --fail-on and --fail-above can ask of its answer, besides `warning`.
  std::vector<std::string> fail_on;
  std::vector<std::string> fail_above;
  std::function<Outcome(Cluster, const Invocation&)> run;
};

std::span<const Command> Commands();

}  // namespace plimsoll
