#pragma once

#include <set>
#include <span>
#include <vector>

#include <plimsoll/engine/planning/packing/knapsack.h>
#include <plimsoll/engine/planning/packing/problem.h>

namespace plimsoll::packing {

// Gilmore and Gomory's linear program, with a column for each pattern, and packings rounded from
// it. It remembers the patterns that have served.
class ColumnGeneration {
 public:
  struct Relaxation {
    std::vector<std::pair<Pattern, double>> amounts;
    // No packing costs less: Farley's bound, which holds wherever the generation stopped.
    double bound = 0;
    // The proof: no pattern's items are worth more than its bin, and all are worth `bound`.
    Values values;
  };
  // How hard to try.
  struct Care {
    int rounds;
    int steps;         // For each knapsack.
    double tolerance;  // Between cost and bound, as a share.
  };

  // `problem` outlives it.
  explicit ColumnGeneration(const Problem& problem);

  // These two use only the bins of `groups`, of which each item may use one.
  Relaxation Relax(const Counts& wanted, const Groups& groups, Care care, Effort& effort);
  // Settles the most used patterns, and relaxes again what is left. Once the effort is spent, it
  // ends greedily.
  Packing Dive(const Groups& groups, Care care, Effort& effort);

  // Adds every full pattern that a packing no dearer than `cost` could use. Returns false if there
  // are too many.
  bool Enumerate(const Relaxation& relaxation, double cost, Effort& effort,
                 std::vector<Pattern>& patterns);

  const std::set<Pattern>& patterns() const { return patterns_; }

 private:
  std::vector<BinId> BinsOf(const Groups& groups) const;
  Values ValuesBySize(std::span<const BinId> bins) const;
  Packing Greedy(Counts wanted, const Groups& groups, const Values& values, Effort& effort);
  std::set<Pattern> FirstColumns(const Counts& wanted, const Groups& groups, const Values& values,
                                 Effort& effort);

  const Problem& problem_;
  std::vector<Knapsack> knapsacks_;  // One a bin.
  std::set<Pattern> patterns_;
};

}  // namespace plimsoll::packing
