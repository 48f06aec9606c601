#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <plimsoll/processors/podlist/equivalence.h>
#include <plimsoll/processors/podlist/filter_out_schedulable.h>
#include <plimsoll/processors/podlist/scattered_search.h>

// Follows cluster-autoscaler/core/podlistprocessor/filter_out_schedulable.go and
// cluster-autoscaler/simulator/scheduling/hinting_simulator.go.

namespace plimsoll {

void FilterOutSchedulable::Process(Snapshot& snapshot, PodList& pending) {
  const absl::flat_hash_map<PodId, NodeId> hints = std::exchange(*hints_, {});
  if (pending.empty()) return;
  // The real list comes out of a hash map, in another order each loop. The input's order would put
  // whole workloads on the nodes that have room, and leave whole workloads over for new ones.
  if (random_ != nullptr) random_->Shuffle(pending);
  const auto priority = [&](PodId pod) { return snapshot.shape(pod).priority; };
  if (!std::ranges::is_sorted(pending, std::greater(), priority)) {
    std::ranges::stable_sort(pending, std::greater(), priority);
  }

  // Cordoned nodes are excluded even for a pod that tolerates the cordon.
  NodeSet eligible = snapshot.nodes();
  for (const NodeId node : snapshot.cordoned_nodes()) eligible.Erase(node);
  constexpr std::size_t kSeeds = std::numeric_limits<std::uint32_t>::max();
  ScatteredSearch search(snapshot.nodes(), eligible,
                         random_ != nullptr ? random_->Below(kSeeds) : 0);
  EquivalenceIndex unschedulable(snapshot, ignores_env_);
  const auto find_node = [&](PodId pod) {
    const auto hint = hints.find(pod);
    NodeId node = hint != hints.end() ? hint->second : NodeId();
    if (eligible.Contains(node) && checker_.Fits(pod, node)) return node;
    if (unschedulable.Find(pod)) return NodeId();
    node = search.Next(checker_.FitOf(pod));
    if (!node) unschedulable.AddGroup(pod);
    return node;
  };

  PodList left;
  for (const PodId pod : pending) {
    const NodeId node = find_node(pod);
    if (!node) {
      left.push_back(pod);
      continue;
    }
    snapshot.Bind(pod, node);
    if (symbols::HasText(snapshot.node(node).name)) (*hints_)[pod] = node;
  }
  pending = std::move(left);
}

}  // namespace plimsoll
