#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/autoscaling/unremovable_codes.h>
#include <plimsoll/engine/cluster_autoscaler/explain/proposals.h>

namespace plimsoll {
namespace {

constexpr std::size_t kMostProposals = 8;
// A higher utilisation threshold leaves no headroom, and a node that full is simply in use.
constexpr double kHighestProposedThreshold = 0.7;

using SimilarNodes = std::vector<const NodeFindings*>;
using RemedyKind = std::pair<std::string_view, std::string_view>;  // A Remedy's verb and noun.

void ForEachRemedy(const NodeFindings& node_findings, auto visit) {
  for (const NodeFindings::Finding& finding : node_findings.findings) {
    if (!finding.remedies.empty()) visit(finding.remedies.front());
  }
}

bool IsWorthProposing(const NodeFindings& node_findings) {
  return node_findings.goes_with_remedies &&
         std::ranges::none_of(node_findings.findings, [](const NodeFindings::Finding& each) {
           return each.reason.code == unremovable::kNotUnderutilized && !each.remedies.empty() &&
                  each.remedies.front().reach > kHighestProposedThreshold;
         });
}

// Groups the nodes that remedies can free by the kinds of remedy that they need, largest group
// first.
std::vector<SimilarNodes> GroupByRemedies(std::span<const NodeFindings> all_findings) {
  std::map<std::set<RemedyKind>, SimilarNodes> by_remedies;
  for (const NodeFindings& node_findings : all_findings) {
    if (!IsWorthProposing(node_findings)) continue;
    std::set<RemedyKind> kinds;
    ForEachRemedy(node_findings, [&](const Remedy& each) { kinds.emplace(each.verb, each.noun); });
    by_remedies[kinds].push_back(&node_findings);
  }
  std::vector<SimilarNodes> groups;
  groups.reserve(by_remedies.size());
  for (auto& [kinds, similar_nodes] : by_remedies) groups.push_back(std::move(similar_nodes));
  std::ranges::stable_sort(groups, std::greater(), &SimilarNodes::size);
  groups.resize(std::min(groups.size(), kMostProposals));
  return groups;
}

// For each subject, returns one remedy that is strong enough for all these nodes.
std::map<std::string, Remedy> CombineRemedies(const SimilarNodes& similar_nodes) {
  std::map<std::string, std::pair<const Remedy*, int>> strongest;
  for (const NodeFindings* node_findings : similar_nodes) {
    ForEachRemedy(*node_findings, [&](const Remedy& remedy) {
      auto& [best, count] = strongest[remedy.Subject()];
      if (best == nullptr || remedy.reach > best->reach) best = &remedy;
      ++count;
    });
  }
  std::map<std::string, Remedy> combined;
  for (const auto& [subject, entry] : strongest) {
    const auto& [best, count] = entry;
    combined[subject] = best->for_several ? best->for_several(count) : *best;
  }
  return combined;
}

// One command patches a whole workload, but each remedy edits only its own pod, so this visits the
// remedies of all the pods.
void ForEachChosenRemedy(std::span<const NodeFindings> all_findings,
                         const std::map<std::string, Remedy>& combined, auto visit) {
  for (const NodeFindings& node_findings : all_findings) {
    ForEachRemedy(node_findings, [&](const Remedy& remedy) {
      if (remedy.subject.empty() && combined.contains(remedy.text)) visit(remedy);
    });
  }
  for (const auto& [subject, remedy] : combined) {
    if (!remedy.subject.empty()) visit(remedy);
  }
}

std::vector<NodeId> RemovableWith(const RemedyContext& context,
                                  std::span<const NodeFindings> all_findings,
                                  const std::map<std::string, Remedy>& combined) {
  Snapshot& snapshot = context.view.snapshot;
  const Snapshot::Trial trial(snapshot);
  AutoscalerOptions options = context.options;
  NodeSet asked;
  for (const NodeFindings& node_findings : all_findings) asked.Insert(node_findings.node);
  ForEachChosenRemedy(all_findings, combined,
                      [&](const Remedy& remedy) { remedy.apply(snapshot, options); });
  ScaleDownPlanner planner(context.view, options);
  std::vector<NodeId> candidates = planner.Candidates();
  std::erase_if(candidates, [&](NodeId node) {
    return !asked.Contains(node) || !RefusedEvictions(snapshot, node, options).empty();
  });
  return planner.FindRemovable(candidates);
}

void AddEdit(const Remedy& remedy, ScaleDownInfo::Proposal& proposal) {
  if (remedy.setting) proposal.settings.push_back(*remedy.setting);
  proposal.settings.insert(proposal.settings.end(), remedy.totals.begin(), remedy.totals.end());
  if (remedy.setting || !remedy.totals.empty()) return;
  proposal.edits.emplace_back([apply = remedy.apply](Snapshot& snapshot) {
    AutoscalerOptions unused;
    apply(snapshot, unused);
  });
}

std::string ActionOf(const std::map<std::string, Remedy>& combined) {
  std::map<RemedyKind, std::vector<std::string>> texts;
  for (const auto& [subject, remedy] : combined) {
    texts[{remedy.verb, remedy.noun}].push_back(remedy.summary.empty() ? remedy.text
                                                                       : remedy.summary);
  }
  std::vector<std::string> parts;
  for (const auto& [kind, each] : texts) {
    const auto& [verb, noun] = kind;
    parts.push_back(fmt::format("{} {}", verb,
                                verb == "set" ? ListOf(each, 2) : Counted(std::ssize(each), noun)));
  }
  return ListOf(parts);
}

}  // namespace

std::vector<NodeId> RemovableTogether(const RemedyContext& context,
                                      std::span<const NodeFindings> all_findings) {
  return RemovableWith(context, all_findings, {});
}

std::vector<ScaleDownInfo::Proposal> Propose(const RemedyContext& context,
                                             std::span<const NodeFindings> all_findings) {
  std::vector<ScaleDownInfo::Proposal> proposals;
  for (SimilarNodes& similar_nodes : GroupByRemedies(all_findings)) {
    std::map<std::string, Remedy> combined = CombineRemedies(similar_nodes);
    std::vector<NodeId> removable = RemovableWith(context, all_findings, combined);

    // There may not be room to remove all these nodes. Propose only the remedies for those that can
    // go.
    const std::set<NodeId> gone(removable.begin(), removable.end());
    std::erase_if(similar_nodes,
                  [&](const NodeFindings* each) { return !gone.contains(each->node); });
    if (similar_nodes.empty()) continue;
    const auto text_of = [](const auto& entry) { return entry.second.text; };
    if (auto less = CombineRemedies(similar_nodes);
        !std::ranges::equal(less, combined, {}, text_of, text_of)) {
      combined = std::move(less);
      removable = RemovableWith(context, all_findings, combined);
    }

    ScaleDownInfo::Proposal& proposal = proposals.emplace_back(
        ScaleDownInfo::Proposal{ActionOf(combined), {}, std::move(removable)});
    for (const auto& [subject, remedy] : combined) proposal.fixes.push_back(remedy.text);
    ForEachChosenRemedy(all_findings, combined,
                        [&](const Remedy& remedy) { AddEdit(remedy, proposal); });
  }
  return proposals;
}

}  // namespace plimsoll
