#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include <absl/hash/hash.h>
#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/cycle_watch.h>

namespace plimsoll {
namespace {

// A sum, so that their order does not count.
std::size_t DigestOfPods(const Snapshot& snapshot, const PodList& pods) {
  std::size_t digest = 0;
  for (const PodId pod : pods) {
    const Cohort& cohort = snapshot.cohort(pod);
    digest += absl::HashOf(cohort.namespace_name, cohort.controller.name, cohort.shape_id);
  }
  return digest;
}

std::string NodesText(const Cluster& cluster, const std::set<NodeId>& nodes) {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(cluster.NameOf(node));
  return ListOf(names, 3);
}

void DescribeEvictions(const Snapshot& snapshot, std::span<const Ledger::Eviction> evictions,
                       std::vector<std::string>& sentences) {
  struct Victim {
    int count = 0;
    std::set<NodeId> nodes;
    std::string reason;
  };
  const Cluster& cluster = snapshot.cluster();
  std::map<std::tuple<std::string, std::string, std::string_view>, Victim> victims;
  for (const Ledger::Eviction& eviction : evictions) {
    std::string workload = WorkloadNameOf(cluster, snapshot.cohort(eviction.pod));
    if (workload.empty()) continue;  // It does not come back.
    Victim& victim = victims[{std::move(workload), eviction.plugin, eviction.cause}];
    ++victim.count;
    victim.nodes.insert(eviction.node);
    victim.reason = eviction.reason;
  }
  for (const auto& [key, victim] : victims) {
    const auto& [workload, plugin, cause] = key;
    const std::string culprit = cause == Ledger::kDescheduled ? "The descheduler's " + plugin
                                : cause == Ledger::kPreempted ? "Preemption"
                                                              : "Scale-down";
    sentences.push_back(fmt::format("{} evicts pods of {} again and again, from {}{}.", culprit,
                                    workload, NodesText(cluster, victim.nodes),
                                    victim.reason.empty() ? "" : ": " + victim.reason));
  }
}

void DescribeRemovals(const Snapshot& snapshot, std::span<const NodeId> removed,
                      const ScaleDownOptions& options, std::vector<std::string>& sentences) {
  std::map<NodeGroupId, std::set<NodeId>> by_group;
  for (const NodeId node : removed) by_group[snapshot.node(node).group].insert(node);
  for (const auto& [id, nodes] : by_group) {
    const NodeGroup& group = snapshot.group(id);
    sentences.push_back(fmt::format(
        "The autoscaler adds nodes to {} and removes them again ({}), since they are below "
        "--scale-down-utilization-threshold={}.",
        group.name, NodesText(snapshot.cluster(), nodes),
        group.overrides.utilization_threshold.value_or(options.utilization_threshold)));
  }
}

}  // namespace

CycleWatch::CycleWatch(const Snapshot& snapshot, const Ledger& ledger,
                       const AutoscalerOptions& options)
    : snapshot_(snapshot), ledger_(ledger), options_(options), marks_{MarkNow()} {}

CycleWatch::Mark CycleWatch::MarkNow() const {
  std::size_t state = DigestOfPods(snapshot_, snapshot_.pending_pods().ToVector());
  for (const NodeId id : snapshot_.nodes()) {
    const Node& node = snapshot_.node(id);
    state += absl::HashOf(node.group, node.labels, node.taints, node.allocatable,
                          DigestOfPods(snapshot_, snapshot_.PodsOn(id)));
  }
  return {state, ledger_.evictions.size(), ledger_.removed_nodes.size()};
}

std::vector<std::string> CycleWatch::Describe(const Mark& since) const {
  std::vector<std::string> sentences;
  DescribeRemovals(snapshot_, std::span(ledger_.removed_nodes).subspan(since.removed_nodes),
                   options_.scale_down, sentences);
  DescribeEvictions(snapshot_, std::span(ledger_.evictions).subspan(since.evictions), sentences);
  return sentences;
}

std::vector<std::string> CycleWatch::EndRound() {
  marks_.push_back(MarkNow());
  const std::size_t state = marks_.back().state;
  if (std::ranges::count(marks_, state, &Mark::state) > kReturnsThatMakeACycle) {
    return Describe(*std::ranges::find(marks_, state, &Mark::state));
  }
  if (marks_.size() <= kMostRounds) return {};
  std::vector<std::string> sentences = Describe(marks_[kMostRounds - kReturnsThatMakeACycle]);
  sentences.push_back(fmt::format("The plan stops after {} rounds.", kMostRounds));
  return sentences;
}

}  // namespace plimsoll
