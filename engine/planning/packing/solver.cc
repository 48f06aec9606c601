#include <algorithm>
#include <cmath>
#include <optional>

#include <plimsoll/engine/planning/packing/column_generation.h>
#include <plimsoll/engine/planning/packing/group_choice.h>
#include <plimsoll/engine/planning/packing/linear_program.h>
#include <plimsoll/engine/planning/packing/solver.h>

namespace plimsoll::packing {
namespace {

constexpr std::int64_t kStepsOfAPhase = 60'000'000;
constexpr ColumnGeneration::Care kForTheBound{.rounds = 1000, .steps = 3000, .tolerance = 0.0005};
constexpr ColumnGeneration::Care kForADive{.rounds = 15, .steps = 300, .tolerance = 0.003};

struct Improvement {
  std::optional<Packing> packing;
  bool is_proven = false;  // These patterns give nothing cheaper.
};

// The integer program over `patterns`, with a switch for each group. It looks below `cost`.
Improvement Improve(const Problem& problem, std::span<const Pattern> patterns, int most_groups,
                    double cost) {
  Counts wanted = CountsOf(problem);
  std::vector<double> floors(wanted.begin(), wanted.end());
  std::map<GroupId, std::size_t> row_of_group;
  for (const Pattern& pattern : patterns) {
    if (row_of_group.emplace(problem.bins[pattern.bin].group, floors.size()).second)
      floors.push_back(0);
  }
  floors.push_back(-most_groups);

  LinearProgram program(floors);
  for (const Pattern& pattern : patterns) {
    const Bin& bin = problem.bins[pattern.bin];
    std::vector<LinearProgram::Entry> entries = {{row_of_group[bin.group], -bin.price}};
    for (const auto& [item, count] : pattern.contents)
      entries.push_back({item.index(), static_cast<double>(count)});
    program.AddColumn(bin.price, std::floor(cost / bin.price), entries);
  }
  for (const auto& [group, row] : row_of_group)
    program.AddColumn(0, 1, {{{row, cost}, {floors.size() - 1, -1}}});

  // A node of the search takes about as long as the program is large.
  const std::size_t most_nodes = 60'000'000 / ((patterns.size() + 200) * (floors.size() + 20));
  if (most_nodes < 50) return {};
  const LinearProgram::Whole whole = program.SolveWhole(
      cost * (1 - 1e-7), static_cast<int>(std::min<std::size_t>(most_nodes, 20'000)));
  if (whole.amounts.empty()) return {std::nullopt, whole.is_proven};
  Packing packing;
  for (std::size_t i = 0; i < patterns.size(); ++i)
    Use(patterns[i], whole.amounts[i], wanted, packing);
  return {std::move(packing), whole.is_proven};
}

}  // namespace

int CountNeededGroups(const Problem& problem) {
  return problem.items.empty() ? 0 : FewestGroups(problem).Count();
}

Packing Solve(const Problem& problem, int most_groups, const std::stop_token& stop) {
  if (problem.items.empty()) return {};
  ColumnGeneration generation(problem);
  const Groups all = AllGroups(problem);
  Effort effort(kStepsOfAPhase, stop);
  const auto relaxation = generation.Relax(CountsOf(problem), all, kForTheBound, effort);

  effort = Effort(kStepsOfAPhase, stop);
  Packing best = generation.Dive(all, kForADive, effort);
  const auto consider = [&](const std::optional<Packing>& packing) {
    if (packing && CostOf(problem, *packing) < CostOf(problem, best)) best = *packing;
  };
  if (GroupsOf(problem, best).Count() > most_groups) {
    effort = Effort(2 * kStepsOfAPhase, stop);
    best = PackIntoFewGroups(problem, generation, best, FewestGroups(problem), most_groups, effort);
    effort = Effort(kStepsOfAPhase, stop);
    consider(generation.Dive(GroupsOf(problem, best), kForADive, effort));
  }

  std::vector<Pattern> patterns;
  if (!generation.Enumerate(relaxation, CostOf(problem, best), effort, patterns)) {
    const Groups used = GroupsOf(problem, best);
    patterns.assign(generation.patterns().begin(), generation.patterns().end());
    std::erase_if(patterns, [&](const Pattern& each) {
      const Bin& bin = problem.bins[each.bin];
      return !used.Contains(bin.group) || bin.price - ValueOf(each, relaxation.values) >
                                              CostOf(problem, best) - relaxation.bound;
    });
  }
  consider(Improve(problem, patterns, most_groups, CostOf(problem, best)).packing);
  return best;
}

double LowerBound(const Problem& problem, int most_groups, double known_cost,
                  const std::stop_token& stop) {
  if (problem.items.empty()) return 0;
  ColumnGeneration generation(problem);
  Effort effort(2 * kStepsOfAPhase, stop);
  const auto relaxation =
      generation.Relax(CountsOf(problem), AllGroups(problem), kForTheBound, effort);
  std::vector<Pattern> patterns;
  if (generation.Enumerate(relaxation, known_cost, effort, patterns)) {
    const auto [packing, is_proven] = Improve(problem, patterns, most_groups, known_cost);
    if (is_proven) return packing ? CostOf(problem, *packing) : known_cost;
  }
  return std::min(relaxation.bound, known_cost);
}

}  // namespace plimsoll::packing
