#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/core.h>

#include <plimsoll/engine/deschedule/arguments.h>
#include <plimsoll/engine/deschedule/cycle.h>
#include <plimsoll/engine/deschedule/plugins/plugins.h>

namespace plimsoll::deschedule {
namespace {

// Spreads the pods of one owner and the same images, so that no node has more than its share.
class RemoveDuplicates final : public DeschedulePlugin {
 public:
  RemoveDuplicates(const kube::DuplicatesArgs& args, Dictionary& dictionary)
      : args_(args), scope_(args.namespaces(), {}, dictionary) {}

  Point point() const override { return Point::kBalance; }

  void Run(Cycle& cycle) override {
    for (PodList& group : Groups(cycle)) {
      // Most groups have no two pods on a node, and are spared the evictor's verdicts.
      if (Crowds(cycle, group).empty()) continue;
      std::erase_if(group, [&](PodId pod) { return !cycle.IsEvictable(pod); });
      Thin(cycle, group);
    }
  }

 private:
  using Crowd = std::span<const PodId>;

  // A pod is in one for each of its owners. Within a group, pods come node by node.
  std::vector<PodList> Groups(Cycle& cycle) const {
    std::vector<PodList> groups;
    std::map<std::tuple<Symbol, Symbol, std::string, std::vector<Symbol>>, std::size_t> places;
    IdVector<CohortId, std::optional<std::vector<std::size_t>>> places_by_cohort;
    for (const PodId pod : cycle.LivePods(scope_)) {
      auto& its_places = places_by_cohort.Reach(cycle.snapshot().pod(pod).cohort);
      if (!its_places) {
        its_places.emplace();
        const PodFacts& facts = cycle.facts().Of(pod);
        if (facts.HasOwnerAmong(args_.exclude_owner_kinds())) continue;
        for (const PodFacts::Owner& owner : facts.owners) {
          const auto [entry, added] = places.try_emplace(
              {cycle.snapshot().cohort(pod).namespace_name, owner.name, owner.kind, facts.images},
              groups.size());
          if (added) groups.emplace_back();
          its_places->push_back(entry->second);
        }
      }
      for (const std::size_t place : *its_places) groups[place].push_back(pod);
    }
    return groups;
  }

  // The group's pods on each node that has more than one.
  static std::vector<Crowd> Crowds(const Cycle& cycle, const PodList& group) {
    std::vector<Crowd> crowds;
    for (auto first = group.begin(); first != group.end();) {
      const NodeId node = cycle.NodeOf(*first);
      const auto last =
          std::find_if(first, group.end(), [&](PodId pod) { return cycle.NodeOf(pod) != node; });
      if (last - first > 1) crowds.emplace_back(first, last);
      first = last;
    }
    return crowds;
  }

  // The nodes that the duplicates could be on, by labels and taints alone. A pod that is allowed
  // on just one adds none.
  static std::size_t CountTargets(Cycle& cycle, const std::vector<Crowd>& crowds) {
    std::vector<NodeRules> seen;
    std::vector<Word> targets(cycle.nodes().word_count());
    for (const Crowd crowd : crowds) {
      for (const PodId pod : crowd.subspan(1)) {
        const NodeRules rules = cycle.fit().RulesOf(pod);
        if (std::ranges::count(seen, rules) > 0) continue;
        seen.push_back(rules);
        const NodeSet& allowed = cycle.fit().AllowedBy(rules);
        const auto word = [&](std::size_t i) { return allowed.word(i) & cycle.nodes().word(i); };
        int count = 0;
        for (std::size_t i = 0; i < targets.size(); ++i) count += std::popcount(word(i));
        for (std::size_t i = 0; i < targets.size() && count > 1; ++i) targets[i] |= word(i);
      }
    }
    std::size_t count = 0;
    for (const Word nodes : targets) count += std::popcount(nodes);
    return count;
  }

  static void Thin(Cycle& cycle, const PodList& group) {
    const std::vector<Crowd> crowds = Crowds(cycle, group);
    const std::size_t targets = CountTargets(cycle, crowds);
    if (targets == 0) return;
    const std::size_t share = (group.size() + targets - 1) / targets;
    for (const Crowd crowd : crowds) {
      for (const PodId pod : crowd.subspan(std::min(share, crowd.size()))) {
        cycle.Evict(pod, fmt::format("its node has {} such pods, and a fair share is {}",
                                     crowd.size(), share));
      }
    }
  }

  const kube::DuplicatesArgs& args_;
  Scope scope_;
};

}  // namespace

std::unique_ptr<DeschedulePlugin> MakeDuplicates(const PluginConfig& config, Snapshot& snapshot) {
  return std::make_unique<RemoveDuplicates>(config.duplicates(), snapshot.dictionary());
}

}  // namespace plimsoll::deschedule
