#pragma once

#include <cstdint>
#include <vector>

#include <plimsoll/analysis/optimize/packing/problem.h>

namespace plimsoll::packing {

// The most valuable way to fill one bin: the pricing step of column generation.
//
// A weighted sum of the dimensions makes one surrogate dimension. Filling that with fractions of
// items bounds the value whatever the weights, and that bound prunes a depth-first search.
class Knapsack {
 public:
  struct Filling {
    Pattern pattern;
    double value = 0;
    double ceiling = 0;  // No pattern is worth more.
  };

  // `problem` must outlive this object.
  Knapsack(const Problem& problem, BinId bin);

  // Looks only for patterns worth more than `floor`. After `steps` search steps, returns the best
  // pattern found so far.
  Filling Fill(const Values& values, const Counts& wanted, double floor, int steps, Effort& effort);

  // Adds every pattern that is worth at least `floor` and has no room for another item. Returns
  // false if it ran out of steps.
  bool Enumerate(const Values& values, const Counts& wanted, double floor, int steps,
                 Effort& effort, std::vector<Pattern>& patterns);

 private:
  struct Candidate {
    ItemId id;
    const Item* item;
    double value;
    int most;
    double weight = 0;  // The size in the surrogate dimension, where the bin's capacity is 1.
    double yield = 0;   // The value per weight.
    int taken = 0;
  };

  void Begin(const Values& values, const Counts& wanted, bool with_worthless);
  void Rank();
  // Returns the lowest bound that it has found, and leaves the candidates ranked by those weights.
  double TuneWeights(double floor);
  double Bound(std::size_t from, double room) const;
  int RoomFor(const Candidate& candidate) const;
  void Take(Candidate& candidate, int count);
  Pattern Taken() const;
  Filling FillEvenly();
  // Calls `visit` for each pattern worth more than `floor_`. `visit` may raise `floor_`.
  void Search(std::size_t from, double value, double room, const auto& visit);

  const Problem& problem_;
  BinId bin_;
  std::vector<double> weights_;  // One for each dimension, kept from call to call.

  std::vector<Candidate> candidates_;  // Sorted by yield, highest first.
  std::vector<double> weight_before_;
  std::vector<double> value_before_;
  std::vector<std::int64_t> room_;
  IdVector<ItemId, int> conflicts_taken_;
  double floor_ = 0;
  int steps_left_ = 0;
  std::size_t work_ = 0;
};

}  // namespace plimsoll::packing
