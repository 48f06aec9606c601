#include <map>
#include <numeric>

#include <fmt/core.h>

#include <plimsoll/api/internal/holdup.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/planning/growth.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>

namespace plimsoll {
namespace {

// As many pods as Kubernetes supports. A StatefulSet starts its pods one by one, looking at all the
// others each time, so counting those takes as long as their square.
constexpr int kMostReplicasCounted = 150'000;
constexpr int kMostStatefulReplicasCounted = 2'000;

bool AsksForAll(const CapacityQuestion& question) {
  return std::ranges::any_of(question.workloads,
                             [](const std::string& each) { return Lowercase(each) == "all"; });
}

std::vector<ObjectKey> WorkloadsToGrow(Snapshot& snapshot, const CapacityQuestion& question,
                                       std::string_view default_namespace) {
  const auto find = [&](const std::vector<std::string>& texts) {
    std::vector<ObjectKey> keys;
    for (const std::string& text : texts) {
      const auto hindrance = [&](const Object& workload) -> std::string {
        if (!HasReplicas(workload.key.kind)) return "has no replicas to add to";
        const bool is_idle = Lowercase(text) == "all" && workload.Get<Workload>().replicas == 0;
        return is_idle ? "has no replicas" : "";
      };
      for (const ObjectKey& key : FindWorkloads(snapshot, text, default_namespace, hindrance)) {
        if (std::ranges::count(keys, key) == 0) keys.push_back(key);
      }
    }
    return keys;
  };
  std::vector<ObjectKey> keys = find(question.workloads);
  for (const ObjectKey& key : find(question.except)) std::erase(keys, key);
  return keys;
}

// Where the cluster settles with no further replica.
struct Anyway {
  Price cost;
  IdVector<NodeGroupId, std::pair<int, Price>> groups;
  std::map<ObjectKey, int> shortfalls;
};

IdVector<NodeGroupId, std::pair<int, Price>> SizesAndCosts(Study& study) {
  const Snapshot& snapshot = study.snapshot();
  IdVector<NodeGroupId, std::pair<int, Price>> groups(snapshot.cluster().groups.size());
  for (const NodeId node : snapshot.nodes()) {
    const NodeGroupId group = snapshot.node(node).group;
    if (!group) continue;
    ++groups[group].first;
    groups[group].second += study.HourlyCostOf({&node, 1});
  }
  return groups;
}

Anyway SettleAlone(Study& study, const std::vector<ObjectKey>& workloads) {
  const Planner::Trial trial(study.planner());
  study.planner().Settle();
  Anyway anyway{study.HourlyCost(), SizesAndCosts(study)};
  Growth growth(study.planner(), workloads, 0);
  for (const Growth::Member& member : growth.members()) {
    if (const int missing = growth.Shortfall(member)) anyway.shortfalls[member.key] = missing;
  }
  return anyway;
}

// One that cannot have today's replicas would hold all the others at today's.
void LeaveOutTheShort(Snapshot& snapshot, const Anyway& anyway, std::vector<ObjectKey>& workloads) {
  if (anyway.shortfalls.empty() || anyway.shortfalls.size() == workloads.size()) return;
  std::vector<std::string> names;
  for (const auto& [key, missing] : anyway.shortfalls) {
    names.push_back(snapshot.cluster().NameOf(key));
    std::erase(workloads, key);
  }
  snapshot.notes().Assume(fmt::format(
      "Workloads with replicas that cannot run even today do not grow: {}.", ListOf(names)));
}

// Preempted pods, less those of their workloads that have been placed since.
int CountStillDisplaced(const Snapshot& snapshot, const Ledger& ledger) {
  std::map<CohortId, int> by_cohort;
  for (const Ledger::Eviction& each : ledger.evictions) ++by_cohort[snapshot.pod(each.pod).cohort];
  for (const PodId pod : ledger.placed) --by_cohort[snapshot.pod(pod).cohort];
  std::map<std::string, int> by_workload;
  for (const auto& [cohort, count] : by_cohort) {
    by_workload[WorkloadNameOf(snapshot.cluster(), snapshot.dictionary()[cohort])] += count;
  }
  int displaced = 0;
  for (const auto& [workload, count] : by_workload) displaced += std::max(count, 0);
  return displaced;
}

// Returns what it adds to each workload.
std::vector<int> RunStage(Study& study, Growth& growth, Growth::Means means, int most,
                          results::Capacity::Stage& stage) {
  const Snapshot& snapshot = study.snapshot();
  if (growth.Exhaust(means)) {
    growth.Overstep(means, [&](const Growth::Member& member) {
      PodId pending;
      for (const PodId pod : growth.PodsOf(member)) {
        if (snapshot.pending_pods().Contains(pod)) pending = pod;
      }
      stage.set_workload(snapshot.cluster().NameOf(member.key));
      const Holdup holdup =
          HoldupOf(study, stage.workload(), pending, means == Growth::Means::kScaleUp);
      stage.set_cause(std::string(holdup.cause));
      stage.set_limited_by(holdup.text);
    });
  } else {
    stage.set_cause("Search");
    stage.set_limited_by(
        fmt::format("nothing yet; the count stops at {} (--up-to)", WithCommas(most)));
  }
  stage.set_multiple(growth.Multiple());
  stage.set_displaced_count(CountStillDisplaced(snapshot, study.planner().ledger()));
  return growth.AddedInProportion();
}

void ReportGrowthCost(Study& study, const Anyway& anyway, results::Capacity& result) {
  const auto groups = SizesAndCosts(study);
  for (const NodeGroupId id : study.snapshot().groups()) {
    const auto& [size_before, before] = anyway.groups[id];
    const Price& after = groups[id].second;
    *result.add_node_groups() =
        ResizeOf(study.snapshot().group(id), size_before,
                 {after.hourly - before.hourly, after.estimated || before.estimated});
  }
  const Price after = study.HourlyCost();
  results::Capacity::Cost& cost = *result.mutable_cost();
  cost.set_hourly_before(anyway.cost.hourly);
  cost.set_hourly_after(after.hourly);
  cost.set_estimated(anyway.cost.estimated || after.estimated);
  if (const int further = result.fit_after_scale_up() - result.fit_now(); further > 0) {
    cost.set_hourly_per_replica(std::max(0.0, after.hourly - anyway.cost.hourly) / further);
  }
}

}  // namespace

Answer<results::Capacity> Capacity(Cluster cluster, const Request& request,
                                   const CapacityQuestion& question) {
  if (question.workloads.empty()) {
    throw InputError("name a workload, as in deploy/shop/web, or all");
  }
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  Snapshot& snapshot = study.snapshot();
  Planner& planner = study.planner();
  planner.FinishWhatIsUnderWay();
  study.MakeChanges();
  planner.SettlePods();

  std::vector<ObjectKey> workloads =
      WorkloadsToGrow(snapshot, question, request.reading.default_namespace);
  if (workloads.empty()) throw InputError("--except", "it leaves no workload to grow");
  const Anyway anyway = SettleAlone(study, workloads);
  if (AsksForAll(question)) LeaveOutTheShort(snapshot, anyway, workloads);
  const bool is_stateful = std::ranges::all_of(
      workloads, [](const ObjectKey& key) { return key.kind == Kind::kStatefulSet; });
  const int most =
      question.up_to.value_or(is_stateful ? kMostStatefulReplicasCounted : kMostReplicasCounted);

  using enum Growth::Means;
  results::Capacity result;
  Growth growth(planner, workloads, most);
  planner.ledger().evictions.clear();
  planner.ledger().placed.clear();
  const auto now = RunStage(study, growth, kFreeRoom, most, *result.mutable_now());
  const auto preempting =
      RunStage(study, growth, kPreempting, most, *result.mutable_by_preempting());
  planner.Settle();
  const auto grown = RunStage(study, growth, kScaleUp, most, *result.mutable_after_scale_up());
  study.autoscaler().StoreMemory();
  for (const std::string& sentence : planner.ledger().cycle) snapshot.notes().Warn(sentence);

  for (std::size_t i = 0; i < workloads.size(); ++i) {
    results::Capacity::Workload& row = *result.add_workloads();
    row.set_workload(snapshot.cluster().NameOf(workloads[i]));
    row.set_replicas(growth.members()[i].base);
    row.set_fit_now(now[i]);
    row.set_fit_by_preempting(preempting[i]);
    row.set_fit_after_scale_up(grown[i]);
    if (const auto missing = anyway.shortfalls.find(workloads[i]);
        missing != anyway.shortfalls.end()) {
      result.set_pending_count(result.pending_count() + missing->second);
    }
    const auto* hpa = HpaOf(snapshot, *snapshot.objects().Find(workloads[i]));
    if (hpa != nullptr) row.set_hpa_max_replicas(hpa->spec().max_replicas());
  }
  result.set_fit_now(std::reduce(now.begin(), now.end()));
  result.set_fit_by_preempting(std::reduce(preempting.begin(), preempting.end()));
  result.set_fit_after_scale_up(std::reduce(grown.begin(), grown.end()));
  result.set_limited_by(result.after_scale_up().limited_by());
  ReportGrowthCost(study, anyway, result);
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
