#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include <plimsoll/analysis/optimize/packing/group_choice.h>
#include <plimsoll/analysis/optimize/packing/linear_program.h>

namespace plimsoll::packing {
namespace {

using GroupList = std::vector<GroupId>;

// For each item, the groups that can hold it. A packing needs one group from every list.
std::set<GroupList> NeedsOf(const Problem& problem) {
  std::set<GroupList> needs;
  for (const Item& item : problem.items) {
    Groups groups;
    for (const BinId bin : item.bins) groups.Insert(problem.bins[bin].group);
    needs.insert(groups.ToVector());
  }
  // A list that includes another is met whenever that one is.
  std::vector<GroupList> by_size(needs.begin(), needs.end());
  std::ranges::stable_sort(by_size, {}, &GroupList::size);
  needs.clear();
  for (const GroupList& need : by_size) {
    const auto is_within = [&](const GroupList& other) {
      return std::ranges::includes(need, other);
    };
    if (std::ranges::none_of(needs, is_within)) needs.insert(need);
  }
  return needs;
}

Groups Without(Groups groups, GroupId group) {
  groups.Erase(group);
  return groups;
}

// Estimates what a set of groups costs without packing anything: each item takes its cheapest share
// of a bin, and each group wastes half a bin. It is some thousand times as fast as a dive.
class CostEstimator {
 public:
  explicit CostEstimator(const Problem& problem)
      : unplaced_(problem.items.size(), std::numeric_limits<double>::infinity()) {
    for (const Bin& bin : problem.bins) waste_.Reach(bin.group) = bin.price / 2;
    costs_.resize(waste_.size(), unplaced_);
    for (const ItemId id : problem.items.ids()) {
      const Item& item = problem.items[id];
      for (const BinId place : item.bins) {
        const Bin& bin = problem.bins[place];
        double& cost = costs_[bin.group][id.index()];
        cost = std::min(cost, item.count * ShareOf(item, bin) * bin.price);
      }
    }
  }

  // Infinite if some item fits none of the groups.
  double CostOf(const Groups& groups) const {
    const ItemCosts least = LeastCostsIn(groups);
    return std::accumulate(least.begin(), least.end(), WasteOf(groups));
  }

  // Adds or swaps in the best of `others` for as long as that lowers the estimate.
  Groups Improve(Groups groups, const GroupList& others, int most) const {
    for (double cost = CostOf(groups);;) {
      std::vector<Groups> bases;
      if (groups.Count() < most) bases.push_back(groups);
      for (const GroupId out : groups) bases.push_back(Without(groups, out));
      std::optional<Groups> best;
      for (const Groups& base : bases) {
        const ItemCosts least = LeastCostsIn(base);
        for (const GroupId in : others) {
          Groups tried = base;
          tried.Insert(in);
          const double tried_cost = std::inner_product(
              least.begin(), least.end(), costs_[in].begin(), WasteOf(tried), std::plus(), Lesser);
          if (tried_cost >= cost * 0.999) continue;
          cost = tried_cost;
          best = std::move(tried);
        }
      }
      if (!best) return groups;
      groups = std::move(*best);
    }
  }

 private:
  using ItemCosts = std::vector<double>;

  static double Lesser(double one, double other) { return std::min(one, other); }

  ItemCosts LeastCostsIn(const Groups& groups) const {
    ItemCosts least = unplaced_;
    for (const GroupId group : groups)
      std::ranges::transform(least, costs_[group], least.begin(), Lesser);
    return least;
  }

  double WasteOf(const Groups& groups) const {
    double total = 0;
    for (const GroupId group : groups) total += waste_[group];
    return total;
  }

  // The item's share of a bin: the mean of its share in a bin of only such items, and its share in
  // a bin that other items fill up.
  static double ShareOf(const Item& item, const Bin& bin) {
    std::int64_t copies = std::numeric_limits<int>::max();
    double mean = 0;
    for (const auto& [dimension, amount] : item.size) {
      const double share = static_cast<double>(amount) / static_cast<double>(bin.room[dimension]);
      copies = std::min(copies, bin.room[dimension] / amount);
      if (dimension < 2) mean += share / 2;
    }
    return (mean + (1 / static_cast<double>(copies))) / 2;
  }

  IdVector<GroupId, double> waste_;
  ItemCosts unplaced_;  // Infinite for every item.
  IdVector<GroupId, ItemCosts> costs_;
};

class GroupSearch {
 public:
  GroupSearch(const Problem& problem, const CostEstimator& estimator, ColumnGeneration& generation,
              Effort& effort)
      : problem_(problem),
        estimator_(estimator),
        generation_(generation),
        effort_(effort),
        needs_(NeedsOf(problem)) {}

  // Drops groups one at a time until `most` remain, each time the one whose loss costs least. A
  // group is kept if the items could not be covered by `most` groups without it. The loss is
  // estimated while there are many groups too many, and once the effort is spent.
  Groups Shrink(Groups groups, const Groups& fewest, int most) {
    return Shrink(std::move(groups), fewest, most, [&](const Groups& one, const Groups& other) {
      if (effort_.is_spent() || one.Count() >= most + 4)
        return estimator_.CostOf(one) < estimator_.CostOf(other);
      return CostWith(one) < CostWith(other);
    });
  }

  Groups Shrink(Groups groups, const Groups& fewest, int most,
                const std::function<bool(const Groups&, const Groups&)>& is_cheaper) {
    while (groups.Count() > most) {
      const Groups essential = Essential(groups, fewest);
      std::optional<GroupId> best;
      for (const GroupId group : groups) {
        const Groups rest = Without(groups, group);
        if (essential.Contains(group) && (!Suffice(rest) || Essential(rest, fewest).Count() > most))
          continue;
        if (!best || is_cheaper(rest, Without(groups, *best))) best = group;
      }
      groups.Erase(best.value_or(*groups.begin()));
    }
    return groups;
  }

  // Swaps a group for one of `others` for as long as that lowers the cost.
  Groups Exchange(Groups groups, const GroupList& others) {
    for (bool has_improved = true; std::exchange(has_improved, false);) {
      for (const GroupId in : others) {
        for (const GroupId out : groups.ToVector()) {
          if (groups.Contains(in) || effort_.is_spent()) break;
          Groups tried = Without(groups, out);
          tried.Insert(in);
          if (!Suffice(tried) || CostWith(tried) >= CostWith(groups)) continue;
          groups = tried;
          has_improved = true;
        }
      }
    }
    return groups;
  }

  const Packing& PackingWith(const Groups& groups) {
    constexpr ColumnGeneration::SearchLimits kQuick{.rounds = 4, .steps = 100, .tolerance = 0.01};
    const auto [place, is_new] = packings_.try_emplace(groups.ToVector());
    if (is_new) place->second = generation_.Dive(groups, kQuick, effort_);
    return place->second;
  }

  double CostWith(const Groups& groups) { return CostOf(problem_, PackingWith(groups)); }

 private:
  bool Suffice(const Groups& groups) const {
    return std::ranges::all_of(needs_, [&](const GroupList& need) {
      return std::ranges::any_of(need, [&](GroupId group) { return groups.Contains(group); });
    });
  }

  // Returns a minimal subset of `groups` that holds every item, keeping `preferred` where possible.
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
  const CostEstimator& estimator_;
  ColumnGeneration& generation_;
  Effort& effort_;
  std::set<GroupList> needs_;
  std::map<GroupList, Packing> packings_;
};

// All the groups, ordered by how many of `patterns` use them, most first.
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
  // Among sets of the same size, prefer cheap bins, because a large bin is hard to fill.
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
  const CostEstimator estimator(problem);
  GroupSearch search(problem, estimator, generation, effort);
  groups = search.Shrink(groups, fewest, most);
  const Groups by_estimate = estimator.Improve(groups, promising, most);
  if (search.CostWith(by_estimate) < search.CostWith(groups)) groups = by_estimate;
  return search.PackingWith(search.Exchange(groups, promising));
}

// The estimate chooses a few groups too many, and a packing shows which of them matter least.
Packing PackLargeProblem(const Problem& problem, int most, int rounds, Effort& effort) {
  ColumnGeneration generation(problem);
  Groups groups = AllGroups(problem);
  if (groups.Count() > most) {
    const CostEstimator estimator(problem);
    const Groups fewest = FewestGroups(problem);
    groups = estimator.Improve(fewest, groups.ToVector(), most + 4);
    for (const GroupId group : fewest) groups.Insert(group);
    IdVector<GroupId, double> spent;
    for (const auto& [pattern, count] : generation.CorrectValues(groups, rounds / 2, effort))
      spent.Reach(problem.bins[pattern.bin].group) += problem.bins[pattern.bin].price * count;
    // A group's pods are taken to cost a tenth more elsewhere than the estimate says.
    const auto cost_with = [&](const Groups& kept) {
      double cost = estimator.CostOf(kept);
      for (const GroupId group : kept) cost -= spent.Reach(group) / 10;
      return cost;
    };
    groups = GroupSearch(problem, estimator, generation, effort)
                 .Shrink(groups, fewest, most, [&](const Groups& one, const Groups& other) {
                   return cost_with(one) < cost_with(other);
                 });
  }
  return generation.CorrectValues(groups, rounds, effort);
}

}  // namespace plimsoll::packing
