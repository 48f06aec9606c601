#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <plimsoll/api/internal/nodes/proposals.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/stay_reasons.h>

namespace plimsoll {
namespace {

constexpr std::size_t kMostProposals = 8;
// Past this a threshold leaves no headroom, and a node is simply in use.
constexpr double kHighestProposedThreshold = 0.7;

using Patients = std::vector<const Diagnosis*>;
using Sort = std::pair<std::string_view, std::string_view>;  // A Remedy's verb and noun.

void ForEachRemedy(const Diagnosis& diagnosis, auto visit) {
  for (const Diagnosis::Finding& finding : diagnosis.findings) {
    if (!finding.remedies.empty()) visit(finding.remedies.front());
  }
}

bool IsWorthProposing(const Diagnosis& diagnosis) {
  return diagnosis.is_curable &&
         std::ranges::none_of(diagnosis.findings, [](const Diagnosis::Finding& each) {
           return each.blocker.reason == stays::kNotUnderutilized && !each.remedies.empty() &&
                  each.remedies.front().reach > kHighestProposedThreshold;
         });
}

// Curable nodes by the sorts of remedy that they need, the largest sets first.
std::vector<Patients> GroupByCure(std::span<const Diagnosis> diagnoses) {
  std::map<std::set<Sort>, Patients> by_cure;
  for (const Diagnosis& diagnosis : diagnoses) {
    if (!IsWorthProposing(diagnosis)) continue;
    std::set<Sort> sorts;
    ForEachRemedy(diagnosis, [&](const Remedy& each) { sorts.emplace(each.verb, each.noun); });
    by_cure[sorts].push_back(&diagnosis);
  }
  std::vector<Patients> groups;
  groups.reserve(by_cure.size());
  for (auto& [sorts, patients] : by_cure) groups.push_back(std::move(patients));
  std::ranges::stable_sort(groups, std::greater(), &Patients::size);
  groups.resize(std::min(groups.size(), kMostProposals));
  return groups;
}

// For each subject, the remedy that serves all the patients.
std::map<std::string, Remedy> Prescribe(const Patients& patients) {
  std::map<std::string, std::pair<const Remedy*, int>> strongest;
  for (const Diagnosis* patient : patients) {
    ForEachRemedy(*patient, [&](const Remedy& remedy) {
      auto& [best, count] = strongest[remedy.Subject()];
      if (best == nullptr || remedy.reach > best->reach) best = &remedy;
      ++count;
    });
  }
  std::map<std::string, Remedy> prescription;
  for (const auto& [subject, entry] : strongest) {
    const auto& [best, count] = entry;
    prescription[subject] = best->for_several ? best->for_several(count) : *best;
  }
  return prescription;
}

std::vector<NodeId> RemovableWith(const RemedyContext& context,
                                  std::span<const Diagnosis> diagnoses,
                                  const std::map<std::string, Remedy>& prescription) {
  Snapshot& snapshot = context.view.snapshot;
  const Snapshot::Trial trial(snapshot);
  AutoscalerOptions options = context.options;
  NodeSet asked;
  for (const Diagnosis& diagnosis : diagnoses) {
    asked.Insert(diagnosis.node);
    // A command for a workload reaches its pods on every node, and each has its own edit.
    ForEachRemedy(diagnosis, [&](const Remedy& remedy) {
      if (remedy.subject.empty() && prescription.contains(remedy.text))
        remedy.apply(snapshot, options);
    });
  }
  for (const auto& [subject, remedy] : prescription) {
    if (!remedy.subject.empty()) remedy.apply(snapshot, options);
  }
  RemovalJudge judge(context.view, options);
  std::vector<NodeId> candidates = judge.Candidates();
  std::erase_if(candidates, [&](NodeId node) { return !asked.Contains(node); });
  return judge.FindRemovable(candidates);
}

std::string ActionOf(const std::map<std::string, Remedy>& prescription) {
  std::map<Sort, std::vector<std::string>> texts;
  for (const auto& [subject, remedy] : prescription) {
    texts[{remedy.verb, remedy.noun}].push_back(remedy.text);
  }
  std::vector<std::string> parts;
  for (const auto& [sort, each] : texts) {
    const auto& [verb, noun] = sort;
    parts.push_back(fmt::format("{} {}", verb,
                                verb == "set" ? ListOf(each, 2) : Counted(std::ssize(each), noun)));
  }
  return ListOf(parts);
}

}  // namespace

std::vector<NodeId> RemovableTogether(const RemedyContext& context,
                                      std::span<const Diagnosis> diagnoses) {
  return RemovableWith(context, diagnoses, {});
}

std::vector<Proposal> Propose(const RemedyContext& context, std::span<const Diagnosis> diagnoses) {
  std::vector<Proposal> proposals;
  for (Patients& patients : GroupByCure(diagnoses)) {
    std::map<std::string, Remedy> prescription = Prescribe(patients);
    std::vector<NodeId> removable = RemovableWith(context, diagnoses, prescription);

    // There may not be room for all of them to go. Then it asks only for what the others need.
    const std::set<NodeId> gone(removable.begin(), removable.end());
    std::erase_if(patients, [&](const Diagnosis* each) { return !gone.contains(each->node); });
    if (patients.empty()) continue;
    const auto text_of = [](const auto& entry) { return entry.second.text; };
    if (auto less = Prescribe(patients);
        !std::ranges::equal(less, prescription, {}, text_of, text_of)) {
      prescription = std::move(less);
      removable = RemovableWith(context, diagnoses, prescription);
    }

    Proposal& proposal =
        proposals.emplace_back(Proposal{ActionOf(prescription), {}, std::move(removable)});
    for (const auto& [subject, remedy] : prescription) proposal.fixes.push_back(remedy.text);
  }
  return proposals;
}

}  // namespace plimsoll
