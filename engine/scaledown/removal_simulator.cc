#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/scaledown/removal_simulator.h>
#include <plimsoll/processors/podlist/clear_tpu_requests.h>

namespace plimsoll {
namespace {

// A node that gets furthest through the filters. In a full cluster most pods of every node ask for
// this, so it goes by words of nodes, and not by each node's distance as NearestNode does.
NodeId LastToFail(const PodFit& fit, const NodeSet& nodes) {
  const Check* last = nullptr;
  NodeId node;
  for (std::size_t word = 0; word < nodes.word_count(); ++word) {
    for (const Failure& failure : fit.Diagnose(word, nodes.word(word))) {
      if (last != nullptr && failure.check <= last) continue;
      last = failure.check;
      node = FirstOf<NodeId>(word, failure.nodes);
    }
  }
  return node;
}

}  // namespace

RemovalSimulator::RemovalSimulator(Snapshot& snapshot, PredicateChecker& checker,
                                   const AutoscalerRules& rules)
    : snapshot_(snapshot), checker_(checker), rules_(rules) {
  destinations_ = snapshot.nodes();
  for (const NodeId node : snapshot.cordoned_nodes()) destinations_.Erase(node);
  // Nodes that are on their way were added last, and have no names.
  const auto& nodes = snapshot.cluster().nodes;
  for (std::size_t end = nodes.size(); end > 0 && !symbols::HasText(nodes[NodeId(end - 1)].name);
       --end) {
    destinations_.Erase(NodeId(end - 1));
  }
}

// The node itself stays, and so still counts as a domain for spread, now an emptier one.
void RemovalSimulator::TakeOff(NodeId node, PodList& pods) {
  // The real order is arbitrary, and the autoscaler keeps trying. This one succeeds most often.
  std::vector<std::tuple<std::int64_t, std::int64_t, PodId>> largest_first;
  largest_first.reserve(pods.size());
  for (const PodId pod : pods) {
    const CpuAndMemory size = CpuAndMemoryOf(snapshot_.shape(pod).requests);
    largest_first.emplace_back(-size.cpu, -size.memory, pod);
  }
  std::ranges::sort(largest_first);
  // From the back, a pod is at once found on its node.
  for (const PodId pod : pods | std::views::reverse) snapshot_.Unbind(pod);
  for (std::size_t i = 0; i < pods.size(); ++i) pods[i] = std::get<PodId>(largest_first[i]);
  ClearTPURequests().Process(snapshot_, pods);
  if (rules_.taints_node_in_simulation) {
    while (!snapshot_.PodsOn(node).empty()) snapshot_.RemovePod(snapshot_.PodsOn(node).back());
    AddTaint(snapshot_, node, {symbols::kToBeDeleted});
  }
  if (destinations_.Contains(node)) {
    destinations_.Erase(node);
    snapshot_.OnRevert([this, node] { destinations_.Insert(node); });
  }
}

bool RemovalSimulator::Place(PodId pod, NodeSearch& search) {
  const NodeId place = search.Next(checker_.FitOf(pod));
  if (place) snapshot_.Bind(pod, place);
  return static_cast<bool>(place);
}

bool RemovalSimulator::Vacate(NodeId node, PodList pods) {
  Snapshot::Trial trial(snapshot_);
  TakeOff(node, pods);
  search_.Restart();
  if (!std::ranges::all_of(pods, [&](PodId pod) { return Place(pod, search_); })) return false;
  if (rules_.taints_node_in_simulation) snapshot_.RemoveNode(node);
  trial.Commit();
  return true;
}

std::vector<Homeless> RemovalSimulator::FindHomeless(NodeId node, PodList pods) {
  const Snapshot::Trial trial(snapshot_);
  TakeOff(node, pods);
  NodeSearch search(destinations_);  // Its own, so that no verdict depends on an earlier one.
  std::vector<Homeless> homeless;
  for (const PodId pod : pods) {
    if (Place(pod, search)) continue;
    const PodFit& fit = checker_.FitOf(pod);
    const NodeId nearest = LastToFail(fit, destinations_);
    const bool has_reason = nearest || !fit.rejection().empty();
    homeless.push_back(
        {pod, nearest, has_reason ? DescribeMisfit(snapshot_, fit, pod, nearest) : Misfit()});
  }
  return homeless;
}

}  // namespace plimsoll
