#include <algorithm>
#include <limits>
#include <optional>

#include <plimsoll/engine/planning/packing/group_choice.h>
#include <plimsoll/engine/planning/packing/linear_program.h>

namespace plimsoll::packing {
namespace {

using GroupList = std::vector<GroupId>;

// Each list of groups of which some item needs one.
std::set<GroupList> NeedsOf(const Problem& problem) {
  std::set<GroupList> needs;
  for (const Item& item : problem.items) {
    Groups groups;
    for (const BinId bin : item.bins) groups.Insert(problem.bins[bin].group);
    needs.insert(groups.ToVector());
  }
  return needs;
}

Groups Without(Groups groups, GroupId group) {
  groups.Erase(group);
  return groups;
}

class GroupSearch {
 public:
  GroupSearch(const Problem& problem, ColumnGeneration& generation, Effort& effort)
      : problem_(problem), generation_(generation), effort_(effort), needs_(NeedsOf(problem)) {}

  // Drops groups one by one, each time the one that is missed least, but never so that the rest
  // cannot be brought down to `most`.
  Groups Shrink(Groups groups, const Groups& fewest, int most) {
    while (groups.Count() > most) {
      const Groups essential = Essential(groups, fewest);
      std::optional<GroupId> best;
      for (const GroupId group : groups) {
        const Groups rest = Without(groups, group);
        if (essential.Contains(group) && (!Suffice(rest) || Essential(rest, fewest).Count() > most))
          continue;
        if (!best || (!effort_.is_spent() && CostWith(rest) < CostWith(Without(groups, *best))))
          best = group;
      }
      groups.Erase(best.value_or(*groups.begin()));
    }
    return groups;
  }

  // Exchanges a group for one of `others` for as long as that pays.
  Groups Exchange(Groups groups, const GroupList& others) {
    for (bool has_paid = true; std::exchange(has_paid, false);) {
      for (const GroupId in : others) {
        for (const GroupId out : groups.ToVector()) {
          if (groups.Contains(in) || effort_.is_spent()) break;
          Groups tried = Without(groups, out);
          tried.Insert(in);
          if (!Suffice(tried) || CostWith(tried) >= CostWith(groups)) continue;
          groups = tried;
          has_paid = true;
        }
      }
    }
    return groups;
  }

  const Packing& PackingWith(const Groups& groups) {
    constexpr ColumnGeneration::Care kHasty{.rounds = 4, .steps = 100, .tolerance = 0.01};
    const auto [place, is_new] = packings_.try_emplace(groups.ToVector());
    if (is_new) place->second = generation_.Dive(groups, kHasty, effort_);
    return place->second;
  }

 private:
  double CostWith(const Groups& groups) { return CostOf(problem_, PackingWith(groups)); }

  bool Suffice(const Groups& groups) const {
    return std::ranges::all_of(needs_, [&](const GroupList& need) {
      return std::ranges::any_of(need, [&](GroupId group) { return groups.Contains(group); });
    });
  }

  // A part of them that suffices and has none to spare, with as many of `preferred` as may be.
  Groups Essential(Groups groups, const Groups& preferred) const {
    for (const bool is_preferred : {false, true}) {
      for (const GroupId group : groups.ToVector()) {
        if (preferred.Contains(group) == is_preferred && Suffice(Without(groups, group)))
          groups.Erase(group);
      }
    }
    return groups;
  }

  const Problem& problem_;
  ColumnGeneration& generation_;
  Effort& effort_;
  std::set<GroupList> needs_;
  std::map<GroupList, Packing> packings_;
};

// Those that have served in any pattern, the most often first.
GroupList PromisingGroups(const Problem& problem, const std::set<Pattern>& patterns) {
  IdVector<GroupId, int> uses;
  for (const Pattern& pattern : patterns) ++uses.Reach(problem.bins[pattern.bin].group);
  GroupList groups = AllGroups(problem).ToVector();
  std::ranges::stable_sort(groups, std::greater(),
                           [&](GroupId group) { return uses.Reach(group); });
  return groups;
}

}  // namespace

Groups FewestGroups(const Problem& problem) {
  const std::set<GroupList> needs = NeedsOf(problem);
  IdVector<GroupId, std::vector<LinearProgram::Entry>> columns;
  std::size_t row = 0;
  for (const GroupList& need : needs) {
    for (const GroupId group : need) columns.Reach(group).push_back({row, 1});
    ++row;
  }
  // Among equally few, the small ones: a large one is hard to fill.
  IdVector<GroupId, double> prices(columns.size());
  double total = 0;
  for (const Bin& bin : problem.bins) total += prices.Reach(bin.group) = bin.price;
  LinearProgram program(std::vector<double>(needs.size(), 1));
  for (const GroupId group : columns.ids())
    program.AddColumn(1 + (prices[group] / total), 1, columns[group]);

  const std::vector<int> chosen = program.SolveWhole(std::numeric_limits<int>::max(), 1000).amounts;
  Groups groups;
  for (const GroupId group : columns.ids()) {
    if (chosen.empty() || chosen[group.index()] > 0) groups.Insert(group);
  }
  return groups;
}

Packing PackIntoFewGroups(const Problem& problem, ColumnGeneration& generation,
                          const Packing& unlimited, const Groups& fewest, int most,
                          Effort& effort) {
  const GroupList promising = PromisingGroups(problem, generation.patterns());
  Groups groups = GroupsOf(problem, unlimited);
  for (const GroupId group : fewest) groups.Insert(group);
  GroupSearch search(problem, generation, effort);
  return search.PackingWith(search.Exchange(search.Shrink(groups, fewest, most), promising));
}

}  // namespace plimsoll::packing
