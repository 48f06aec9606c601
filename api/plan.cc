#include <fmt/core.h>

#include <plimsoll/api/internal/plan_run.h>

namespace plimsoll {
namespace {

// Pods get new names in each run, so a workload's are told apart only by their number.
void MarkWhatTheChangesCaused(const results::Plan& baseline, results::Plan& plan) {
  const auto owner = [](const results::Plan::Pending& each) {
    return each.workload().empty() ? each.pod() : each.workload();
  };
  std::map<std::string, int> anyway;
  for (const results::Plan::Pending& each : baseline.pending()) ++anyway[owner(each)];
  for (results::Plan::Pending& each : *plan.mutable_pending()) {
    each.set_caused_by_change(anyway[owner(each)]-- <= 0);
  }

  std::map<std::string, int> refused_anyway;
  for (const results::Plan::Rejected& each : baseline.rejected())
    refused_anyway[each.object()] = each.pod_count();
  for (results::Plan::Rejected& each : *plan.mutable_rejected()) {
    const auto before = refused_anyway.find(each.object());
    each.set_caused_by_change(before == refused_anyway.end() || each.pod_count() != before->second);
  }
  plan.mutable_cost()->set_hourly_without_changes(baseline.cost().hourly_after());
  plan.set_node_count_without_changes(baseline.node_count_after());
  plan.set_has_changes(true);
}

// Runs the plan without the limits that hold pods back, to learn how far they must go; and then
// again with just those values, since a suggestion must have been tried.
std::optional<results::Plan::Fix> TryRaisingLimits(const Cluster& cluster, const Request& request,
                                                   std::span<const LoadedChange> changes,
                                                   const PlanRun& run) {
  const auto run_with = [&](const std::vector<Setting>& settings) {
    Request amended = request;
    amended.settings.insert(amended.settings.end(), settings.begin(), settings.end());
    return RunPlan(cluster, amended, changes).answer;
  };
  const Answer<results::Plan> unlimited = run_with(run.binding_limits.Lifted());
  const std::vector<Setting> needed = run.binding_limits.JustEnoughFor(unlimited.cluster);
  if (needed.empty()) return std::nullopt;

  const results::Plan& plan = run.answer.result;
  const results::Plan fixed = run_with(needed).result;
  if (!fixed.settled() || fixed.pending_size() >= plan.pending_size()) return std::nullopt;
  results::Plan::Fix fix;
  for (const Setting& each : needed) fix.add_flags(fmt::format("--{}={}", each.flag, each.value));
  fix.set_pods_placed(plan.pending_size() - fixed.pending_size());
  fix.set_hourly_cost_change(fixed.cost().hourly_after() - plan.cost().hourly_after());
  return fix;
}

}  // namespace

Answer<results::Plan> Plan(Cluster cluster, const Request& request) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  PlanRun run = RunPlan(cluster, request, changes);
  if (!run.binding_limits.empty()) {
    if (auto fix = TryRaisingLimits(cluster, request, changes, run)) {
      *run.answer.result.add_fixes() = std::move(*fix);
    }
  }
  if (!changes.empty()) {
    MarkWhatTheChangesCaused(RunPlan(std::move(cluster), request, {}).answer.result,
                             run.answer.result);
  }
  return std::move(run.answer);
}

}  // namespace plimsoll
