#include <plimsoll/processors/podlist/equivalence.h>
#include <plimsoll/processors/podlist/filter_out_schedulable.h>
#include <plimsoll/processors/podlist/scattered_search.h>

namespace plimsoll {

NodeSet FilterOutSchedulable::EligibleNodes(const Snapshot& snapshot) const {
  NodeSet eligible = snapshot.nodes();
  // Whatever a pod tolerates.
  for (const NodeId node : snapshot.cordoned_nodes()) eligible.Erase(node);
  if (node_filter_) {
    for (const NodeId node : snapshot.nodes()) {
      if (!node_filter_(snapshot, node)) eligible.Erase(node);
    }
  }
  return eligible;
}

void FilterOutSchedulable::Process(Snapshot& snapshot, PodList& pending) {
  ++loop_;
  if (pending.empty()) return;
  const auto priority = [&](PodId pod) { return snapshot.shape(pod).priority; };
  if (!std::ranges::is_sorted(pending, std::greater(), priority)) {
    std::ranges::stable_sort(pending, std::greater(), priority);
  }

  const NodeSet eligible = EligibleNodes(snapshot);
  ScatteredSearch search(eligible, pending.front().index());  // The run's seed has shuffled them.
  EquivalenceIndex hopeless(snapshot, rules_);
  const auto find_node = [&](PodId pod) {
    NodeId node = HintFor(pod);
    if (eligible.Contains(node) && checker_.Fits(pod, node)) return node;
    if (hopeless.Find(pod)) return NodeId();
    node = search.Next(checker_.FitOf(pod));
    if (!node) hopeless.Found(pod);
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
    if (symbols::HasText(snapshot.node(node).name)) hints_.Reach(pod) = {node, loop_};
  }
  pending = std::move(left);
}

}  // namespace plimsoll
