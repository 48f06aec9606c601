#include <algorithm>
#include <cmath>
#include <functional>

#include <plimsoll/analysis/statistics.h>
#include <plimsoll/analysis/sweep_statistics.h>

namespace plimsoll {

namespace {

using results::Summary;
using Estimate = results::Sweep::Estimate;
using Measure = std::function<double(const Summary&)>;

// The mean of `measure` over the runs, with its margin. With a `baseline`, it is the mean of the
// differences between runs of the same seed.
Estimate EstimateOf(SeededRuns runs, const Measure& measure, SeededRuns baseline = {}) {
  std::vector<double> values;
  for (std::size_t i = 0; i < runs.size(); ++i)
    values.push_back(measure(runs[i].summary()) -
                     (baseline.empty() ? 0 : measure(baseline[i].summary())));
  const auto [mean, margin] = MeanOf(values, 0.95);
  Estimate estimate;
  estimate.set_mean(mean);
  if (margin > 0) estimate.set_margin(margin);
  return estimate;
}

// A millionth is allowed for, so that the order of a summation cannot break a tie.
constexpr double kRounding = 1e-6;

bool LeavesOutZero(const Estimate& difference) {
  return std::abs(difference.mean()) > difference.margin() + kRounding;
}

struct Rival {
  SeededRuns runs;
  double cost = 0;
  double waiting = 0;
  Standing* standing = nullptr;

  bool CostDiffersFrom(const Rival& other) const {
    return LeavesOutZero(EstimateOf(runs, &Summary::total_cost, other.runs));
  }
  bool WaitingDiffersFrom(const Rival& other) const {
    return LeavesOutZero(EstimateOf(runs, &Summary::pending_pod_seconds, other.runs));
  }
  bool Beats(const Rival& other) const {
    return cost <= other.cost + kRounding && waiting <= other.waiting + kRounding &&
           (CostDiffersFrom(other) || WaitingDiffersFrom(other));
  }
};

}  // namespace

results::Sweep::Combination CombinationOf(SeededRuns runs) {
  results::Sweep::Combination row;
  *row.mutable_settings() = runs[0].settings();
  row.set_run_count(static_cast<int>(runs.size()));
  *row.mutable_total_cost() = EstimateOf(runs, &Summary::total_cost);
  *row.mutable_pending_pod_seconds() = EstimateOf(runs, &Summary::pending_pod_seconds);
  *row.mutable_pending_seconds_p99() = EstimateOf(runs, &Summary::pending_seconds_p99);
  *row.mutable_under_provisioned_seconds() = EstimateOf(runs, &Summary::under_provisioned_seconds);
  *row.mutable_peak_node_count() = EstimateOf(runs, &Summary::peak_node_count);
  *row.mutable_eviction_count() = EstimateOf(runs, &Summary::eviction_count);
  *row.mutable_node_count() = EstimateOf(runs, &Summary::node_count);
  *row.mutable_pending_count() = EstimateOf(runs, &Summary::pending_count);
  row.set_upgrade_blocked(std::ranges::any_of(runs, &results::Sweep::Run::upgrade_blocked));
  return row;
}

results::Bench::Score ScoreOf(SeededRuns runs) {
  const results::Sweep::Combination means = CombinationOf(runs);
  results::Bench::Score score;
  score.set_run_count(means.run_count());
  *score.mutable_cost() = means.total_cost();
  *score.mutable_pending_pod_seconds() = means.pending_pod_seconds();
  *score.mutable_pending_seconds_p99() = means.pending_seconds_p99();
  *score.mutable_under_provisioned_seconds() = means.under_provisioned_seconds();
  *score.mutable_eviction_count() = means.eviction_count();
  *score.mutable_node_count() = means.node_count();
  *score.mutable_pending_count() = means.pending_count();
  score.set_cost_lower_bound(EstimateOf(runs, &Summary::cost_lower_bound).mean());
  *score.mutable_cost_ratio() = EstimateOf(runs, [](const Summary& each) {
    return each.cost_lower_bound() > 0 ? each.total_cost() / each.cost_lower_bound() : 0;
  });

  using results::Elasticity;
  const auto of = [&](double (Elasticity::*field)() const) {
    return EstimateOf(runs, [&](const Summary& each) { return (each.elasticity().*field)(); });
  };
  results::Bench::Elasticities& elasticity = *score.mutable_elasticity();
  *elasticity.mutable_under_accuracy() = of(&Elasticity::under_accuracy);
  *elasticity.mutable_over_accuracy() = of(&Elasticity::over_accuracy);
  *elasticity.mutable_under_accuracy_percent() = of(&Elasticity::under_accuracy_percent);
  *elasticity.mutable_over_accuracy_percent() = of(&Elasticity::over_accuracy_percent);
  *elasticity.mutable_under_timeshare() = of(&Elasticity::under_timeshare);
  *elasticity.mutable_over_timeshare() = of(&Elasticity::over_timeshare);
  *elasticity.mutable_jitter() = of(&Elasticity::jitter);
  *elasticity.mutable_instability_percent() = of(&Elasticity::instability_percent);
  return score;
}

results::Sweep::Comparison ComparisonOf(SeededRuns runs, SeededRuns first) {
  results::Sweep::Comparison row;
  *row.mutable_settings() = runs[0].settings();
  *row.mutable_total_cost() = EstimateOf(runs, &Summary::total_cost, first);
  *row.mutable_pending_pod_seconds() = EstimateOf(runs, &Summary::pending_pod_seconds, first);
  *row.mutable_pending_seconds_p99() = EstimateOf(runs, &Summary::pending_seconds_p99, first);
  *row.mutable_under_provisioned_seconds() =
      EstimateOf(runs, &Summary::under_provisioned_seconds, first);
  *row.mutable_eviction_count() = EstimateOf(runs, &Summary::eviction_count, first);
  row.set_cost_differs(runs.size() > 1 && LeavesOutZero(row.total_cost()));
  row.set_waiting_differs(runs.size() > 1 && LeavesOutZero(row.pending_pod_seconds()));
  return row;
}

std::vector<Standing> StandingsOf(std::span<const SeededRuns> rivals) {
  std::vector<Standing> standings(rivals.size());
  std::vector<Rival> by_cost;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (std::ranges::any_of(rivals[i], &results::Sweep::Run::upgrade_blocked)) continue;
    const double cost = EstimateOf(rivals[i], &Summary::total_cost).mean();
    by_cost.push_back({rivals[i], std::round(cost / kRounding) * kRounding,
                       EstimateOf(rivals[i], &Summary::pending_pod_seconds).mean(), &standings[i]});
  }
  if (by_cost.empty()) return standings;
  std::ranges::stable_sort(by_cost, {},
                           [](const Rival& each) { return std::pair(each.cost, each.waiting); });
  const Rival quickest = std::ranges::min(by_cost, {}, &Rival::waiting);

  // The Pareto front of the means. It is small, and a rival is tested only against its members.
  std::vector<Rival> front;
  for (const Rival& each : by_cost) {
    *each.standing = {
        std::ranges::none_of(front, [&](const Rival& other) { return other.Beats(each); }),
        !each.CostDiffersFrom(by_cost.front()), !each.WaitingDiffersFrom(quickest)};
    if (front.empty() || each.waiting < front.back().waiting) front.push_back(each);
  }
  return standings;
}

}  // namespace plimsoll
