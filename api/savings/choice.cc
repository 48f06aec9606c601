#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/api/savings/steps.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/prices.h>

namespace plimsoll {
namespace {

int CountRefused(const results::Plan& plan) {
  int count = 0;
  for (const results::Plan::Rejected& each : plan.rejected())
    count += std::max(1, each.pod_count());
  return count;
}

}  // namespace

Options OptionsOf(const Stage& stage) {
  Cluster cluster = stage.cluster;
  return ResolveOptions(cluster, stage.request.settings);
}

std::string WhyNotAdvised(const Stage& stage, const Step& step, const OptimizeQuestion& question) {
  std::vector<std::string> pending;
  for (const auto& [owner, count] : NewlyPending(stage.cluster, step.after.cluster))
    pending.push_back(owner);
  if (!pending.empty()) return fmt::format("it leaves pods of {} pending", ListOf(pending, 3));
  if (CountRefused(step.after.plan) > CountRefused(stage.plan))
    return "admission then refuses more pods";
  if (stage.plan.settled() && !step.after.plan.settled()) return "the cluster then never settles";
  const SpecialCapacity before = SpecialCapacityOf(stage.cluster);
  const std::string flags =
      MissingAllowance({std::max(before.spot, step.due.spot), std::max(before.arm, step.due.arm)},
                       SpecialCapacityOf(step.after.cluster), question);
  return flags.empty() ? "" : "it moves pods to spot or Arm nodes, which needs " + flags;
}

StepChoice BestStep(const Stage& stage, std::vector<Step> steps, const OptimizeQuestion& question) {
  constexpr double kDollarAMonth = 1 / kHoursInMonth;
  StepChoice choice;
  double best = 0;
  for (Step& step : steps) {
    const double saving = stage.cost() - step.after.cost();
    if (saving < std::max(best + kDollarAMonth, step.least_share * stage.cost())) continue;
    const std::string why_not = WhyNotAdvised(stage, step, question);
    if (why_not.empty()) {
      best = saving;
      choice.advised = std::move(step);
    } else if (!choice.passed_over || saving > choice.passed_over->hourly_saving()) {
      results::Savings::PassedOver& row = choice.passed_over.emplace();
      row.set_action(step.action);
      row.set_hourly_saving(saving);
      row.set_why(why_not);
    }
  }
  if (choice.passed_over && choice.passed_over->hourly_saving() <= best) choice.passed_over.reset();
  return choice;
}

}  // namespace plimsoll
