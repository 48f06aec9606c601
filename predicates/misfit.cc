#include <fmt/format.h>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/predicates/misfit.h>
#include <plimsoll/predicates/shortage.h>

namespace plimsoll {
namespace {

// Only those that `reasons` name, since a profile may ignore a resource.
std::vector<Shortfall> ShortfallsOn(const Snapshot& snapshot, PodId pod, NodeId node,
                                    const std::vector<std::string>& reasons) {
  const ResourceColumns& columns = snapshot.columns();
  std::vector<Shortfall> shortfalls;
  for (const auto& [resource, needed] : snapshot.shape(pod).requests) {
    if (std::ranges::count(reasons, ShortageReason(snapshot.dictionary(), resource)) == 0) continue;
    shortfalls.push_back(
        {resource, needed, columns.Allocatable(node, resource), columns.Requested(node, resource)});
  }
  return shortfalls;
}

// The first requirement that the node fails: of the `nodeSelector`, or else of the first term.
std::string UnmetRequirement(const Dictionary& dictionary, const NodeSelection& selection,
                             const Node& node) {
  const bool fails_labels = !Matches(dictionary, selection.labels, node);
  if (!fails_labels && selection.terms.empty()) return "";
  for (const Requirement& each :
       (fails_labels ? selection.labels : selection.terms[0]).requirements) {
    if (!Matches(dictionary, Selector{{each}}, node)) return RequirementText(dictionary, each);
  }
  return "";
}

std::string DetailOf(const Snapshot& snapshot, std::string_view plugin, PodId pod, NodeId node) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Shape& shape = snapshot.shape(pod);
  if (plugin == "NodeAffinity") {
    return UnmetRequirement(dictionary, dictionary[shape.selection], snapshot.node(node));
  }
  const Taint* taint =
      FirstRepelling(dictionary[snapshot.node(node).taints], dictionary[shape.tolerations]);
  if (plugin != "TaintToleration" || taint == nullptr) return "";
  return fmt::format("{}{}{}:{}", dictionary[taint->key],
                     taint->value == symbols::kEmpty ? "" : "=", dictionary[taint->value],
                     kEffectNames.at(static_cast<std::size_t>(taint->effect)));
}

// A node that the pod was never meant for is further off than any that merely lacks room, and one
// that is too small further than one that is full.
double DistanceToFit(const Snapshot& snapshot, const PodFit& fit, PodId pod, NodeId node) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Shape& shape = snapshot.shape(pod);
  double distance = 0;
  if (fit.KeepFixed(WordOf(node), BitOf(node)) == 0) {
    const Taints& taints = dictionary[snapshot.node(node).taints];
    distance += FirstRepelling(taints, dictionary[shape.tolerations]) != nullptr ? 200 : 100;
  }
  if (fit.KeepShifting(WordOf(node), BitOf(node)) == 0) distance += 1;
  for (const auto& [resource, needed] : shape.requests) {
    const std::int64_t free =
        std::clamp<std::int64_t>(snapshot.columns().Free(node, resource), 0, needed);
    distance += 1 - (static_cast<double>(free) / static_cast<double>(needed));
    if (needed > snapshot.columns().Allocatable(node, resource)) distance += 1;
  }
  return distance;
}

}  // namespace

NodeId NearestNode(const Snapshot& snapshot, const PodFit& fit, PodId pod) {
  NodeId nearest;
  if (!fit.rejection().empty()) return nearest;
  double least = 0;
  for (const NodeId node : snapshot.nodes()) {
    const double distance = DistanceToFit(snapshot, fit, pod, node);
    if (!nearest || distance < least) {
      nearest = node;
      least = distance;
    }
  }
  return nearest;
}

Misfit DescribeMisfit(const Snapshot& snapshot, const PodFit& fit, PodId pod, NodeId node) {
  if (!fit.rejection().empty()) return {.reasons = {fit.rejection()}};
  Misfit misfit;
  for (const Failure& failure : fit.Diagnose(WordOf(node), BitOf(node))) {
    misfit.plugin = failure.check->plugin;
    misfit.reasons.push_back(failure.check->reason);
  }
  if (misfit.empty()) return misfit;
  misfit.detail = DetailOf(snapshot, misfit.plugin, pod, node);
  misfit.distance = DistanceToFit(snapshot, fit, pod, node);
  misfit.shortfalls = ShortfallsOn(snapshot, pod, node, misfit.reasons);
  return misfit;
}

std::string UnschedulableMessage(int node_count, const std::string& rejection,
                                 const ReasonCounts& counts) {
  if (node_count == 0) return "no nodes available to schedule pods";
  std::vector<std::string> parts;
  for (const auto& [reason, count] : counts) parts.push_back(fmt::format("{} {}", count, reason));
  if (!rejection.empty()) parts = {rejection};
  std::ranges::sort(parts);
  return fmt::format("0/{} nodes are available: {}.", node_count, fmt::join(parts, ", "));
}

}  // namespace plimsoll
