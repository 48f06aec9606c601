#include <algorithm>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/descheduler/node_fit.h>

// Follows descheduler/pkg/descheduler/node/node.go.
namespace plimsoll::deschedule {

NodeFit::NodeFit(Snapshot& snapshot, FactFinder& facts)
    : snapshot_(snapshot), facts_(facts), neighbours_(snapshot) {
  const Dictionary& dictionary = snapshot.dictionary();
  for (const NodeId node : snapshot.nodes()) {
    if (IsNotReady(dictionary, snapshot.node(node))) continue;
    ready_.Insert(node);
    for (const PodId pod : snapshot.PodsOn(node)) {
      for (const Amount& request : dictionary[facts.Of(pod).requests]) {
        usage_.Reach(request.resource).Reach(node) += request.value;
      }
    }
  }
}

std::int64_t NodeFit::Usage(NodeId node, ResourceId resource) const {
  return usage_.Has(resource) && usage_[resource].Has(node) ? usage_[resource][node] : 0;
}

NodeRules NodeFit::RulesOf(PodId pod) const {
  const Shape& shape = snapshot_.shape(pod);
  return {shape.selection, snapshot_.pod(pod).pinned_node, shape.tolerations};
}

bool NodeFit::Allows(const NodeRules& rules, NodeId id) const {
  const Dictionary& dictionary = snapshot_.dictionary();
  const Node& node = snapshot_.node(id);
  return (!rules.pinned_node || rules.pinned_node == node.name) &&
         (!rules.selection || Matches(dictionary, dictionary[rules.selection], node)) &&
         (!rules.tolerations ||
          FirstRepelling(dictionary[node.taints], dictionary[rules.tolerations]) == nullptr);
}

const NodeSet& NodeFit::AllowedBy(const NodeRules& rules) {
  const auto [entry, added] = allowed_.try_emplace(rules);
  NodeSet& allowed = entry->second;
  if (!added) return allowed;
  const auto judge = [&](NodeId node) {
    if (ready_.Contains(node) && Allows(rules, node)) allowed.Insert(node);
  };
  if (rules.pinned_node) {
    judge(snapshot_.FindNode(rules.pinned_node));
  } else {
    for (const NodeId node : ready_) judge(node);
  }
  return allowed;
}

const NodeSet& NodeFit::OpenTo(PodId pod) {
  const NodeRules rules = RulesOf(pod);
  const AmountsId requests = facts_.Of(pod).requests;
  const auto [entry, added] = open_.try_emplace({rules, requests});
  if (!added) return entry->second;
  const Dictionary& dictionary = snapshot_.dictionary();
  for (const NodeId id : AllowedBy(rules)) {
    const Node& node = snapshot_.node(id);
    const auto has_room = [&](const Amount& need) {
      return need.value <=
             AmountOf(dictionary[node.allocatable], need.resource) - Usage(id, need.resource);
    };
    if (!node.unschedulable && std::ranges::all_of(dictionary[requests], has_room)) {
      entry->second.Insert(id);
    }
  }
  return entry->second;
}

// Checks the pod's own anti-affinity against the pods on `node` only. It ignores the rest of the
// topology domain, and the anti-affinity of other pods.
bool NodeFit::ViolatesAntiAffinityOn(PodId pod, NodeId node) {
  return std::ranges::any_of(facts_.Of(pod).anti_affinity, [&](const Term& term) {
    return LabelOf(snapshot_.dictionary(), snapshot_.node(node), term.topology_key) &&
           neighbours_.Any(pod, term.pods, symbols::kNodeName, node, [](PodId) { return true; });
  });
}

bool NodeFit::FitsAnother(PodId pod, NodeId own, const NodeSet& candidates) {
  const NodeSet& open = OpenTo(pod);
  for (std::size_t word = 0; word < open.word_count(); ++word) {
    for (Word nodes = open.word(word) & candidates.word(word); nodes != 0; nodes &= nodes - 1) {
      const auto node = FirstOf<NodeId>(word, nodes);
      if (node != own && !ViolatesAntiAffinityOn(pod, node)) return true;
    }
  }
  return false;
}

bool NodeFit::FitsItsOwn(PodId pod, NodeId own) {
  return !snapshot_.node(own).unschedulable && Allows(RulesOf(pod), own) &&
         !ViolatesAntiAffinityOn(pod, own);
}

}  // namespace plimsoll::deschedule
