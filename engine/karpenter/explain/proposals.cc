#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/karpenter/explain/proposals.h>

namespace plimsoll::karpenter {
namespace {

constexpr std::size_t kMostProposals = 8;

// The cluster and Karpenter as they are with some remedies, for as long as this object lives.
class RemedyTrial {
 public:
  RemedyTrial(Context& context, std::span<const Remedy* const> remedies)
      : trial_(context.snapshot), original_(context) {
    Options options = context.options;
    std::set<std::string_view> applied;
    bool changes_options = false;
    for (const Remedy* remedy : remedies) {
      // One command changes a whole workload, but its remedy edits only one pod.
      if (applied.insert(remedy->text).second || remedy->summary.empty())
        remedy->apply(context.snapshot);
      if (remedy->setting) Apply(Flags(), *remedy->setting, options);
      changes_options |= remedy->setting.has_value();
    }
    if (changes_options)
      changed_.emplace(context.snapshot, context.cloud, std::move(options), context.lottery);
  }

  Context& context() { return changed_ ? *changed_ : original_; }

 private:
  Snapshot::Trial trial_;
  Context& original_;
  std::optional<Context> changed_;
};

// For each reason, the remedy to try in one round; null where there is none. Absent if the round
// has nothing that an earlier one lacked.
std::optional<std::vector<const Remedy*>> RemediesOfRound(const HeldNode& node, std::size_t round) {
  std::vector<const Remedy*> chosen;
  bool is_new = false;
  for (const std::vector<Remedy>& choices : node.remedies) {
    is_new |= round < choices.size();
    chosen.push_back(choices.empty() ? nullptr : &choices[round < choices.size() ? round : 0]);
  }
  return is_new ? std::optional(std::move(chosen)) : std::nullopt;
}

struct Attempt {
  HeldNode* node;
  std::vector<const Remedy*> remedies;
};

void TryTogether(Context& context, Present now, std::span<Attempt> attempts) {
  std::vector<const Remedy*> all;
  for (const Attempt& attempt : attempts)
    std::ranges::copy(attempt.remedies, std::back_inserter(all));
  std::erase(all, nullptr);
  RemedyTrial trial(context, all);
  const ClusterState state(trial.context(), now);
  Judge judge(state);

  for (auto& [node, remedies] : attempts) {
    const Verdict after = judge.VerdictOn(state.HostOf(node->verdict->node));
    const double saving = after.IsRemovable() ? SavingOf(state, after.move) : 0;
    for (std::size_t i = 0; i < remedies.size(); ++i) {
      UnremovableReason& reason = node->verdict->reasons[i];
      const auto is_same = [&](const UnremovableCode& each) {
        return each.code == reason.code && each.pod == reason.pod;
      };
      const bool is_cleared =
          remedies[i] != nullptr && std::ranges::none_of(after.findings, is_same);
      if (is_cleared && (reason.fix.empty() || saving > 0)) reason.fix = remedies[i]->text;
    }
    if (saving <= 0) continue;
    node->verdict->hourly_saving = saving;
    std::erase(remedies, nullptr);
    node->freeing = remedies;
  }
}

std::string ActionOf(const std::map<std::string_view, const Remedy*>& distinct) {
  std::vector<std::string> parts;
  std::map<std::pair<std::string_view, std::string_view>, int> counts;
  for (const auto& [text, remedy] : distinct) {
    if (remedy->summary.empty()) {
      ++counts[{remedy->verb, remedy->noun}];
    } else {
      parts.push_back(remedy->summary);
    }
  }
  for (const auto& [kind, count] : counts)
    parts.push_back(fmt::format("{} {}", kind.first, Counted(count, kind.second)));
  return ListOf(parts);
}

}  // namespace

void TryRemedies(Context& context, Present now, std::span<HeldNode> nodes) {
  for (std::size_t round = 0;; ++round) {
    // Nodes that need the same commands share a trial.
    std::map<std::set<std::string_view>, std::vector<Attempt>> trials;
    for (HeldNode& node : nodes) {
      std::optional<std::vector<const Remedy*>> remedies = RemediesOfRound(node, round);
      if (!remedies || !node.freeing.empty()) continue;
      std::set<std::string_view> texts;
      for (const Remedy* each : *remedies)
        texts.insert(each != nullptr ? std::string_view(each->text) : "");
      trials[texts].push_back({&node, std::move(*remedies)});
    }
    if (trials.empty()) return;
    for (auto& [texts, attempts] : trials) TryTogether(context, now, attempts);
  }
}

std::vector<ScaleDownInfo::Proposal> Propose(Context& context, Present now,
                                             std::span<const HeldNode> nodes,
                                             const Removals& already) {
  struct Lot {
    double saving = 0;
    std::vector<const HeldNode*> nodes;
  };
  std::map<std::set<std::string>, Lot> by_kinds;
  for (const HeldNode& node : nodes) {
    std::set<std::string> kinds;
    for (const Remedy* each : node.freeing)
      kinds.insert(each->summary.empty() ? fmt::format("{} {}", each->verb, each->noun)
                                         : each->text);
    if (kinds.empty()) continue;
    by_kinds[kinds].saving += node.verdict->hourly_saving.value_or(0);
    by_kinds[kinds].nodes.push_back(&node);
  }
  std::vector<Lot> lots;
  lots.reserve(by_kinds.size());
  for (auto& [kinds, lot] : by_kinds) lots.push_back(std::move(lot));
  std::ranges::stable_sort(lots, std::greater(), &Lot::saving);
  lots.resize(std::min(lots.size(), kMostProposals));

  std::vector<ScaleDownInfo::Proposal> proposals;
  for (Lot& lot : lots) {
    std::ranges::stable_sort(lot.nodes, std::greater(),
                             [](const HeldNode* each) { return each->verdict->hourly_saving; });
    std::vector<const Remedy*> all;
    std::vector<NodeId> ids;
    for (const HeldNode* node : lot.nodes) {
      std::ranges::copy(node->freeing, std::back_inserter(all));
      ids.push_back(node->verdict->node);
    }
    RemedyTrial trial(context, all);
    const Removals removals = RemoveInTurn(trial.context(), now, ids);

    // There may not be room for all of them to go, so only the remedies for those that do are
    // proposed.
    std::map<std::string_view, const Remedy*> needed;
    for (const HeldNode* node : lot.nodes) {
      if (std::ranges::count(removals.nodes, node->verdict->node) == 0) continue;
      for (const Remedy* each : node->freeing) needed.emplace(each->text, each);
    }
    ScaleDownInfo::Proposal proposal{
        ActionOf(needed), {}, already.nodes, already.replacement_cost + removals.replacement_cost};
    for (const auto& [text, remedy] : needed) {
      proposal.fixes.emplace_back(text);
      proposal.edits.push_back(remedy->apply);
      if (remedy->setting) proposal.settings.push_back(*remedy->setting);
    }
    std::ranges::copy(removals.nodes, std::back_inserter(proposal.removable));
    proposals.push_back(std::move(proposal));
  }
  return proposals;
}

}  // namespace plimsoll::karpenter
