#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cloud/prices.h>

namespace plimsoll {
namespace {

Measures MeasureExplainScaleUp(const results::ExplainScaleUp& explanation) {
  double hourly = 0;
  for (const results::Resize& each : explanation.increases()) hourly += each.hourly_cost_change();
  return {{"pending", explanation.remain_unschedulable_size()},
          {"monthly-increase", hourly * kHoursInMonth}};
}

}  // namespace

Command ExplainScaleUpCommand() {
  const auto question = std::make_shared<ScaleUpQuestion>();
  return {.name = "explain scale-up",
          .question = "What does the autoscaler's next loop do, and why?",
          .examples =
              "  plimsoll explain scale-up -f cluster.json\n"
              "  plimsoll explain scale-up -f cluster.json --until-stable --expander=price",
          .fail_on = {"pending"},
          .fail_above = {"monthly-increase"},
          .arguments = {Switch("--until-stable",
                               "Go on until a loop asks for nothing, and sum the increases",
                               question->until_stable)},
          .run = [question](Cluster cluster, const Invocation& call) {
            question->names_pods = call.PrintsMessage();
            return OutcomeOf(ExplainScaleUp(std::move(cluster), call.request, *question),
                             MeasureExplainScaleUp);
          }};
}

}  // namespace plimsoll
