#include <fmt/format.h>

#include <plimsoll/analysis/plan.h>
#include <plimsoll/api/api.h>
#include <plimsoll/api/context.h>
#include <plimsoll/api/effect.h>

namespace plimsoll {
namespace {

// Runs the plan with the limits lifted, to learn how high they must be. Then runs it again with
// exactly those values, so that the suggested fix has been tried.
std::optional<results::Plan::Fix> TryRaisingLimits(const Cluster& cluster, const Request& request,
                                                   std::span<const LoadedChange> changes,
                                                   const results::Plan& plan,
                                                   std::span<const RaisableLimit> limits) {
  Request lifted = request;
  for (const RaisableLimit& limit : limits) lifted.settings.push_back(limit.lifted);
  const Cluster grown = PlanOnce(cluster, lifted, changes).cluster;

  Request raised = request;
  results::Plan::Fix fix;
  for (const RaisableLimit& limit : limits) {
    const std::optional<Setting> needed = limit.just_enough(grown);
    if (!needed) continue;
    raised.settings.push_back(*needed);
    fix.add_flags(fmt::format("--{}={}", needed->flag, needed->value));
    std::string command = limit.command ? limit.command(grown, *needed) : "";
    if (!command.empty()) fix.add_commands(std::move(command));
  }
  if (fix.flags().empty()) return std::nullopt;

  const results::Plan fixed = PlanOnce(cluster, raised, changes).result;
  if (!fixed.settled() || fixed.pending_size() >= plan.pending_size()) return std::nullopt;
  fix.set_pods_placed(plan.pending_size() - fixed.pending_size());
  fix.set_hourly_cost_change(fixed.cost().hourly_after() - plan.cost().hourly_after());
  return fix;
}

}  // namespace

Answer<results::Plan> Plan(Cluster cluster, const Request& request) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  std::vector<RaisableLimit> limits;
  Answer<results::Plan> answer = PlanOnce(cluster, request, changes, &limits);
  const Request again = WithoutCatalogs(request);
  cluster.catalog = answer.cluster.catalog;
  if (!limits.empty()) {
    if (auto fix = TryRaisingLimits(cluster, again, changes, answer.result, limits)) {
      *answer.result.add_fixes() = std::move(*fix);
    }
  }
  if (!changes.empty()) CompareWithBaseline(cluster, again, changes, answer);
  return answer;
}

}  // namespace plimsoll
