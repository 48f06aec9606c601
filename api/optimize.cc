#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <plimsoll/analysis/optimize/todays_groups.h>
#include <plimsoll/api/api.h>
#include <plimsoll/api/context.h>
#include <plimsoll/api/savings/steps.h>
#include <plimsoll/api/settling.h>
#include <plimsoll/base/text.h>
#include <plimsoll/engine/assembly/assembly.h>

namespace plimsoll {
namespace {

// An answer, and where it settles.
struct Choice {
  Answer<results::Optimize> answer;
  Stage stage;
};

Choice NewGroupsOf(Redesign redesign, const Plugins& plugins) {
  Optimum& optimum = redesign.optimum;
  TightenToSettled(optimum);
  const Notes notes = optimum.packed.notes;
  Assemble(optimum.packed, {}, plugins);  // Only to find the new groups' members.
  optimum.packed.notes = notes;
  return {{std::move(optimum.result), std::move(optimum.packed)},
          {std::move(optimum.settled), std::move(redesign.request)}};
}

Choice TodaysGroupsOf(const Stage& today, results::Optimize result) {
  KeepTodaysGroups(today, OptionsOf(today).prices.rates, result);
  return {{std::move(result), today.cluster}, today};
}

int CountMorePending(const Cluster& before, const Cluster& after) {
  int count = 0;
  for (const auto& [owner, pods] : NewlyPending(before, after)) count += pods;
  return count;
}

// Returns the best of today's groups and new ones. The new ones must run all that today's run.
Choice BestAgainst(const Stage& today, const Cluster& origin, Choice all_pods,
                   const OptimizeQuestion& question) {
  const auto runs_as_much = [&](const Choice& choice) {
    return CountMorePending(today.cluster, choice.stage.cluster) == 0;
  };
  const auto costs_less = [&](const Choice& choice) {
    return choice.stage.cost() < today.cost() - 1e-9;
  };
  const int more_pods = CountMorePending(all_pods.stage.cluster, today.cluster);
  if (runs_as_much(all_pods) && (costs_less(all_pods) || (more_pods > 0 && question.run_all_pods)))
    return all_pods;

  Choice best = TodaysGroupsOf(today, all_pods.answer.result);
  if (!runs_as_much(all_pods)) {
    best.answer.cluster.notes.Warn(fmt::format(
        "The cheapest new groups that were found leave out {} that today's groups run. The catalog "
        "may lack the types that those need.",
        Counted(CountMorePending(today.cluster, all_pods.stage.cluster), "pod")));
  } else if (more_pods > 0) {
    Choice running = NewGroupsOf(RedesignGroups(today.cluster, today.request, question,
                                                SpecialCapacityOf(today.cluster), &origin),
                                 today.request.plugins);
    if (runs_as_much(running) && costs_less(running)) {
      *running.answer.result.mutable_unplaced() = best.answer.result.unplaced();
      best = std::move(running);
    }
    best.answer.cluster.notes.Warn(fmt::format(
        "Other groups would run {} that today's leave pending, but cost more than today's: ${} a "
        "month. --run-all-pods shows them.",
        Counted(more_pods, "pod"),
        WithCommas(std::llround(all_pods.stage.cost() * kHoursInMonth))));
  }
  return best;
}

void AdviseOnNodePools(const OptimizeQuestion& question, Choice& choice) {
  constexpr int kMostChanges = 8;
  results::Optimize& result = choice.answer.result;
  const Notes notes = choice.answer.cluster.notes;
  while (result.node_pool_changes_size() < kMostChanges) {
    std::optional<Step> step =
        BestStep(choice.stage, WidenNodePools(choice.stage, question), question).advised;
    if (!step) break;
    results::Optimize::NodePoolChange& row = *result.add_node_pool_changes() =
        step->node_pool_change;
    row.set_hourly_saving(choice.stage.cost() - step->after.cost());
    choice.stage = std::move(step->after);
    choice.answer.cluster = choice.stage.cluster;
    result.mutable_cost()->set_hourly_settled(choice.stage.cost());
    result.set_node_count_settled(choice.stage.plan.node_count_after());
  }
  choice.answer.cluster.notes = notes;
}

}  // namespace

Answer<results::Optimize> Optimize(Cluster cluster, const Request& request,
                                   const OptimizeQuestion& question) {
  const Stage today = SettleStage(cluster, request);
  CheckQuestion(today.cluster, question);
  const bool has_node_pools = !today.cluster.objects.OfKind(Kind::kNodePool).empty();

  Choice choice;
  if (has_node_pools && !HasAutoscaledGroups(today.cluster)) {
    choice = TodaysGroupsOf(today, {});
    if (AsksForLayout(question) || question.max_groups) {
      choice.answer.cluster.notes.Warn(
          "--max-groups, --headroom, --survive, --zones and --disk are for node groups, and have "
          "no effect on NodePools.");
    }
  } else {
    choice = NewGroupsOf(
        RedesignGroups(cluster, request, question, SpecialCapacityOf(today.cluster), nullptr),
        request.plugins);
    if (CanKeepTodaysGroups(today, question))
      choice = BestAgainst(today, OriginOf(std::move(cluster), today), std::move(choice), question);
  }
  if (has_node_pools) AdviseOnNodePools(question, choice);
  if (HasWindowsGroups(today.cluster)) {
    choice.answer.cluster.notes.Warn(
        "Windows licences are not modelled. Unless the catalog includes them, the Windows groups "
        "cost more than shown.");
  }

  results::Optimize& result = choice.answer.result;
  results::Optimize::Cost& cost = *result.mutable_cost();
  result.set_node_count_before(today.plan.node_count_before());
  cost.set_hourly_before(today.plan.cost().hourly_before());
  cost.set_before_estimated(today.plan.cost().estimated());
  cost.set_hourly_today(today.cost());
  if (today.cost() > 0)
    result.set_more_pods_count(CountMorePending(choice.stage.cluster, today.cluster));
  if (cost.hourly_lower_bound() > 0)
    cost.set_gap((cost.hourly_after() / cost.hourly_lower_bound()) - 1);
  choice.answer.cluster.notes.CopyTo(result);
  return std::move(choice.answer);
}

}  // namespace plimsoll
