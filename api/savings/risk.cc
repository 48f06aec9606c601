#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/api/savings/risk.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {
namespace {

std::set<std::string> HarmedByLosing(const Stage& stage, const std::string& domain) {
  std::set<std::string> workloads;
  const results::Resilience result = Resilience(stage.cluster, stage.request, {domain}).result;
  for (const results::Resilience::Failure& failure : result.failures()) {
    for (const auto& each : failure.stranded()) workloads.insert(each.workload());
    for (const auto& each : failure.outages()) workloads.insert(each.workload());
  }
  return workloads;
}

double FreeMillicores(const Cluster& cluster) {
  const Snapshot snapshot(cluster);
  const auto [allocatable, requested] =
      snapshot.columns().TotalOf(snapshot.nodes().ToVector(), kCpu);
  return static_cast<double>(allocatable - requested);
}

// A pod keeps its id from one stage to the next.
int CountMoved(const Cluster& before, const Cluster& after) {
  int count = 0;
  for (const PodId id : before.pods.ids()) {
    const Pod& pod = before.pods[id];
    if (pod.node && pod.node != after.pods[id].node &&
        !before.dictionary[pod.cohort].IsItsNodesOwn())
      ++count;
  }
  return count;
}

std::vector<std::string> NewIn(const std::set<std::string>& after,
                               const std::set<std::string>& before) {
  std::vector<std::string> added;
  std::ranges::set_difference(after, before, std::back_inserter(added));
  return added;
}

}  // namespace

RiskMeter::Exposure RiskMeter::ExposureOf(const Stage& stage) {
  const Cluster& cluster = stage.cluster;
  Exposure exposure;
  bool has_zones = false;
  for (const PodId id : cluster.pods.ids()) {
    const Pod& pod = cluster.pods[id];
    if (!pod.node || cluster.dictionary[pod.cohort].IsItsNodesOwn()) continue;
    const Node& node = cluster.nodes[pod.node];
    has_zones |= static_cast<bool>(LabelOf(cluster.dictionary, node, symbols::kZone));
    if (IsSpot(cluster, node)) exposure.spot.insert(OwnerNameOf(cluster, id));
    if (IsArm(cluster, node)) exposure.arm.insert(OwnerNameOf(cluster, id));
  }
  if (stage.plan.node_count_after() > 0) exposure.node_loss = HarmedByLosing(stage, "node");
  if (has_zones) exposure.zone_loss = HarmedByLosing(stage, "zone");
  return exposure;
}

void RiskMeter::Report(const Stage& before, const Step& step, results::Savings::Step& row) {
  const Exposure old = last_ ? std::move(*last_) : ExposureOf(before);
  const Exposure& now = last_.emplace(ExposureOf(step.after));
  row.set_moved_pod_count(CountMoved(before.cluster, step.after.cluster));
  row.set_free_cpu_millis_before(FreeMillicores(before.cluster));
  row.set_free_cpu_millis_after(FreeMillicores(step.after.cluster));
  const std::vector<std::string> by_node = NewIn(now.node_loss, old.node_loss);
  const std::vector<std::string> by_zone = NewIn(now.zone_loss, old.zone_loss);
  row.mutable_exposed_to_node_loss()->Assign(by_node.begin(), by_node.end());
  row.mutable_exposed_to_zone_loss()->Assign(by_zone.begin(), by_zone.end());

  std::vector<std::string> sentences = {
      fmt::format("It moves {}, and free CPU goes from {:.1f} to {:.1f} cores.",
                  Counted(row.moved_pod_count(), "pod"), row.free_cpu_millis_before() / 1000,
                  row.free_cpu_millis_after() / 1000)};
  const auto add = [&](std::string_view sentence, std::vector<std::string> workloads) {
    for (std::string& each : workloads) each.erase(0, each.find('/') + 1);
    if (!workloads.empty())
      sentences.push_back(fmt::format(fmt::runtime(sentence), ListOf(workloads, 3)));
  };
  add("Losing one node can now stop or strand {}.", by_node);
  add("Losing one zone can now stop or strand {}.", by_zone);
  if (by_node.empty() && by_zone.empty())
    sentences.emplace_back("Losing a node or a zone harms no more workloads than before.");
  add("Spot nodes now run {}.", NewIn(now.spot, old.spot));
  add("Arm nodes now run {}, whose images must be built for arm64.", NewIn(now.arm, old.arm));
  std::vector<std::string> lost;
  for (const results::Plan::Eviction& eviction : step.after.plan.evictions()) {
    if (eviction.lost()) lost.push_back("Pod/" + eviction.pod());
  }
  add("No controller brings back {}.", lost);
  sentences.insert(sentences.end(), step.cautions.begin(), step.cautions.end());
  row.set_risk(fmt::to_string(fmt::join(sentences, " ")));
}

}  // namespace plimsoll
