#include <algorithm>
#include <cmath>
#include <vector>

#include <plimsoll/analysis/cost/effect.h>
#include <plimsoll/analysis/statistics.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {
namespace {

using WorkloadEffect = results::Plan::Effect::Workload;

// Prices are summed in the order of the nodes, so equal bills can differ in their last digits.
double WithoutRoundingError(double hourly) { return (std::round(hourly * 1e9) / 1e9) + 0.0; }

RunningRequests RequestsNamed(const RequestsByWorkload& all, const std::string& name) {
  const auto found = all.find(name);
  return found != all.end() ? found->second : RunningRequests();
}

// Prices a workload's requests before and after the changes. Requests that it already had keep the
// rates of today's nodes, so a pod that lands on a dearer node by chance adds no cost. Added
// requests take the rates of the nodes where they land. If its constraints change, all its requests
// do.
WorkloadEffect EffectOnWorkload(const EffectEvidence& evidence, const std::string& name,
                                const Alteration& alteration) {
  const RunningRequests today = RequestsNamed(evidence.today, name);
  const RunningRequests before = RequestsNamed(evidence.baseline, name);
  const RunningRequests after = RequestsNamed(evidence.changed, name);
  double cost_before = 0;
  double cost_after = 0;
  for (std::size_t i = 0; i < PerResource::kCount; ++i) {
    const auto rate = [i](const RunningRequests& each) {
      return each.amounts[i] > 0 ? each.cost[i] / each.amounts[i] : 0;
    };
    const double old_rate = rate(today.amounts[i] > 0 ? today : before);
    const double kept = alteration.constrains ? 0 : std::min(before.amounts[i], after.amounts[i]);
    cost_before += before.amounts[i] * old_rate;
    cost_after += (kept * old_rate) + ((after.amounts[i] - kept) * rate(after));
  }
  WorkloadEffect row;
  row.set_workload(name);
  row.set_hourly_cost_before(cost_before);
  row.set_hourly_cost_after(cost_after);
  row.set_pod_count_before(before.pods);
  row.set_pod_count_after(after.pods);
  return row;
}

double RiseOf(const WorkloadEffect& row) {
  return WithoutRoundingError(row.hourly_cost_after() - row.hourly_cost_before());
}

struct MeanDifference {
  double hourly = 0;
  double nodes = 0;
  double margin = 0;  // Half of the 99% confidence interval of `hourly`.
};

MeanDifference MeanOfRuns(std::span<const RunDifference> runs) {
  if (runs.empty()) return {};
  std::vector<double> hourly;
  double nodes = 0;
  for (const RunDifference& run : runs) {
    hourly.push_back(run.hourly);
    nodes += run.nodes / static_cast<double>(runs.size());
  }
  const auto [mean, margin] = MeanOf(hourly, 0.99);
  return {mean, nodes, WithoutRoundingError(margin)};
}

// Whether some resized workload gains (1) or loses (-1) running pods. Smaller requests can let
// pending pods run, which does cost, and larger ones can leave pods pending, which does save.
bool RunningPodsMove(const EffectEvidence& evidence, int direction) {
  return std::ranges::any_of(evidence.demand.workloads, [&](const auto& altered) {
    const RunningRequests before = RequestsNamed(evidence.baseline, altered.first);
    const RunningRequests after = RequestsNamed(evidence.changed, altered.first);
    return altered.second.resizes && !before.is_daemon && !after.is_daemon &&
           (after.pods - before.pods) * direction > 0;
  });
}

// Asking for less cannot need more nodes, nor asking for more need fewer. If the runs say so, the
// autoscaler has only taken another path.
double WithPossibleSign(const EffectEvidence& evidence, double difference) {
  const Alteration& overall = evidence.demand.overall;
  if (overall.constrains) return difference;
  if (!overall.grows && !RunningPodsMove(evidence, 1)) return std::min(difference, 0.0);
  if (!overall.shrinks && !RunningPodsMove(evidence, -1)) return std::max(difference, 0.0);
  return difference;
}

}  // namespace

RequestsByWorkload PriceRequests(const Cluster& cluster, const Rates& rates) {
  const Dictionary& dictionary = cluster.dictionary;
  const IdVector<NodeId, UnitPrices> prices = UnitPricesOfNodes(cluster, rates);
  RequestsByWorkload all;
  IdVector<CohortId, RunningRequests*> entries(dictionary.cohort_count());
  for (const PodId id : cluster.pods.ids()) {
    const Pod& pod = cluster.pods[id];
    if (!pod.node || pod.IsTerminating()) continue;
    const Cohort& cohort = dictionary[pod.cohort];
    RunningRequests*& entry = entries[pod.cohort];
    if (entry == nullptr || !cohort.controller) entry = &all[OwnerNameOf(cluster, id)];
    const PerResource amounts = ChargedAmountsOf(dictionary, cohort.shape->requests);
    entry->amounts += amounts;
    entry->cost += amounts * prices[pod.node].rates;
    entry->is_daemon = cohort.IsItsNodesOwn();
    ++entry->pods;
  }
  return all;
}

int SeedCountFor(std::size_t size, const AlteredDemand& demand) {
  constexpr std::size_t kSizeOfAllSeeds = 16'000;
  constexpr std::size_t kMostSeeds = 8;
  // A mean needs three runs for its margin to mean anything. An effect of 0 needs no mean.
  const std::size_t fewest = demand.overall.Any() ? 3 : 1;
  return static_cast<int>(std::clamp(kSizeOfAllSeeds / (size + 1), fewest, kMostSeeds));
}

results::Plan::Effect EffectOf(const EffectEvidence& evidence, std::span<const RunDifference> runs,
                               RunDifference shown) {
  results::Plan::Effect effect;
  std::vector<WorkloadEffect> rows;
  double price_of_requests = 0;
  for (const auto& [name, alteration] : evidence.demand.workloads) {
    rows.push_back(EffectOnWorkload(evidence, name, alteration));
    price_of_requests += RiseOf(rows.back());
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const WorkloadEffect& row) { return std::abs(RiseOf(row)); });
  effect.mutable_workloads()->Assign(rows.begin(), rows.end());

  effect.set_basis("unchanged");
  if (evidence.demand.overall.Any()) {
    const MeanDifference mean = MeanOfRuns(runs);
    // The runs cannot tell the effect from nothing, and do not rule out the price of the requests.
    const bool is_hidden = std::abs(mean.hourly) < mean.margin &&
                           std::abs(mean.hourly - price_of_requests) < mean.margin;
    const double hourly = WithoutRoundingError(
        WithPossibleSign(evidence, is_hidden ? price_of_requests : mean.hourly));
    effect.set_basis(is_hidden ? "requests" : "runs");
    effect.set_hourly_cost(hourly);
    // If the mean cost was put down to chance, so is the mean number of nodes.
    if (hourly == WithoutRoundingError(mean.hourly))
      effect.set_node_count(static_cast<int>(std::lround(WithPossibleSign(evidence, mean.nodes))));
  }

  double low = std::min(effect.hourly_cost(), shown.hourly);
  double high = std::max(effect.hourly_cost(), shown.hourly);
  for (const RunDifference& run : runs) {
    low = std::min(low, run.hourly);
    high = std::max(high, run.hourly);
  }
  effect.set_hourly_cost_low(WithoutRoundingError(low));
  effect.set_hourly_cost_high(WithoutRoundingError(high));
  effect.set_seed_count(static_cast<int>(runs.size()));
  return effect;
}

}  // namespace plimsoll
