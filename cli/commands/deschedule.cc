#include <plimsoll/cli/commands/commands.h>

namespace plimsoll {
namespace {

Measures MeasureDeschedule(const results::Deschedule& cycle) {
  return {{"pending", std::ranges::count(cycle.evictions(), "Pending",
                                         &results::Deschedule::Eviction::outcome)},
          {"blocked", cycle.blocked_size()}};
}

}  // namespace

Command DescheduleCommand() {
  return {.name = "deschedule",
          .question = "What does one descheduler cycle evict, and where do those pods land?",
          .examples =
              "  plimsoll deschedule -f cluster.json -f policy.yaml\n"
              "  plimsoll deschedule -f cluster.json -f policy.yaml --fail-on pending",
          .fail_on = {"pending", "blocked"},
          .run = [](Cluster cluster, const Invocation& call) {
            return OutcomeOf(Deschedule(std::move(cluster), call.request), MeasureDeschedule);
          }};
}

}  // namespace plimsoll
