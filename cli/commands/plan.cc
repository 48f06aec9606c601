#include <algorithm>

#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>

namespace plimsoll {
namespace {

// If the plan has changes, only the pending pods, rejections and cost that they cause are counted.
Measures MeasurePlan(const results::Plan& plan) {
  const auto count = [&](const auto& rows) {
    return static_cast<double>(std::ranges::count_if(
        rows, [&](const auto& row) { return !plan.has_changes() || row.caused_by_change(); }));
  };
  const results::Plan::Cost& cost = plan.cost();
  const double increase =
      plan.has_changes() ? plan.effect().hourly_cost() : cost.hourly_after() - cost.hourly_before();
  return {{"pending", count(plan.pending())},
          {"rejected", count(plan.rejected())},
          {"blocked", plan.blocked_size() + std::ranges::count_if(plan.upgrades(), IsBlocked)},
          {"unsettled", plan.settled() ? 0 : 1},
          {"nodes", plan.node_count_after()},
          {"monthly-cost", cost.hourly_after() * kHoursInMonth},
          {"monthly-increase", increase * kHoursInMonth}};
}

}  // namespace

Command PlanCommand() {
  return {.name = "plan",
          .question = "Where does the cluster end up, as it is or after changes?",
          .examples =
              "  plimsoll plan -f cluster.json --scale all=max\n"
              "  plimsoll plan -f cluster.json --scale deploy/shop/web=3x --nodes=0:20:general\n"
              "  helm template shop ./chart | plimsoll plan -f cluster.json --apply - -n shop "
              "--fail-on pending\n"
              "  plimsoll plan -f cluster.json --fail topology.kubernetes.io/zone=eu-west-1a",
          .fail_on = {"pending", "rejected", "blocked", "unsettled"},
          .fail_above = {"nodes", "monthly-cost", "monthly-increase"},
          .run = [](Cluster cluster, const Invocation& call) {
            return OutcomeOf(Plan(std::move(cluster), call.request), MeasurePlan);
          }};
}

}  // namespace plimsoll
