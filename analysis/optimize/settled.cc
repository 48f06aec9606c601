#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/analysis/optimize/settled.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {

std::map<std::string, int> PendingByOwner(const Cluster& cluster) {
  std::map<std::string, int> pending;
  for (const PodId id : cluster.pods.ids()) {
    const Pod& pod = cluster.pods[id];
    if (pod.state == Pod::State::kPending && pod.IsActive() &&
        !cluster.dictionary[pod.cohort].is_daemon)
      ++pending[OwnerNameOf(cluster, id)];
  }
  return pending;
}

std::map<std::string, int> NewlyPending(const Cluster& before, const Cluster& after) {
  std::map<std::string, int> pending = PendingByOwner(after);
  for (const auto& [owner, count] : PendingByOwner(before)) pending[owner] -= count;
  std::erase_if(pending, [](const auto& entry) { return entry.second <= 0; });
  return pending;
}

bool HasWindowsGroups(const Cluster& cluster) {
  const Dictionary& dictionary = cluster.dictionary;
  const Symbol os = dictionary.Find("kubernetes.io/os");
  const auto is_windows = [&](const Node& node) {
    return dictionary[LabelOf(dictionary, node, os)] == "windows";
  };
  return std::ranges::any_of(
             cluster.nodes,
             [&](const Node& node) { return !node.removed && node.group && is_windows(node); }) ||
         std::ranges::any_of(cluster.groups, [&](const NodeGroup& group) {
           return !group.deleted && group.template_node && is_windows(*group.template_node);
         });
}

SpecialCapacity SpecialCapacityOf(const Cluster& cluster) {
  SpecialCapacity capacity;
  for (const Node& node : cluster.nodes) {
    if (node.removed) continue;
    const auto cpu = static_cast<double>(AmountOf(cluster.dictionary[node.allocatable], kCpu));
    if (IsSpot(cluster, node)) capacity.spot += cpu;
    if (IsArm(cluster, node)) capacity.arm += cpu;
  }
  return capacity;
}

std::string MissingAllowance(SpecialCapacity before, SpecialCapacity after,
                             const OptimizeQuestion& question) {
  // The pods that belong there may need some more room, as they are not placed as they were.
  constexpr double kMostGrowth = 1.25;
  std::vector<std::string> flags;
  if (!question.allow_spot && after.spot > before.spot * kMostGrowth)
    flags.emplace_back("--allow-spot");
  if (!question.allow_any_architecture && after.arm > before.arm * kMostGrowth)
    flags.emplace_back("--allow-any-architecture");
  return ListOf(flags);
}

}  // namespace plimsoll
