#include <memory>

#include <plimsoll/api/bench.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/invocation.h>
#include <plimsoll/cli/values.h>

namespace plimsoll {

Command BenchCommand() {
  const auto question = std::make_shared<BenchQuestion>();
  return {.name = "bench",
          .question = "How do autoscaling policies compare on a standard suite?",
          .examples =
              "  plimsoll bench\n"
              "  plimsoll bench --list\n"
              "  plimsoll bench daily-cycle flash-crowd --policy price --policy karpenter --seeds "
              "20 -o latex",
          .has_csv = true,
          .has_latex = true,
          .arguments =
              {{"SCENARIO", "", "A built-in scenario, or a Scenario file [all that are built in]",
                [question](const std::string& name) { question->scenarios.push_back(name); }},
               {"--seeds", "N", "Runs of each policy on each scenario [5]",
                [question](const std::string& text) {
                  question->seeds = ReadCount(text, limits::kSweepRuns);
                }},
               Switch("--list", "Only name the scenarios and the policies", question->only_lists)},
          .prepare =
              [question](Invocation& call) {
                if (!call.save_path.empty())
                  throw InputError("--save",
                                   "a benchmark ends in many clusters; save one with simulate");
                call.other_inputs = BenchInputs(*question);
                call.needs_cluster = false;
              },
          .run =
              [question](Cluster cluster, const Invocation& call) {
                question->progress = call.sources.progress;
                return OutcomeOf(Bench(std::move(cluster), call.request, *question));
              }};
}

}  // namespace plimsoll
