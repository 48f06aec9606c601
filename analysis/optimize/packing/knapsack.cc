#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <plimsoll/analysis/optimize/packing/knapsack.h>

namespace plimsoll::packing {

Knapsack::Knapsack(const Problem& problem, BinId bin)
    : problem_(problem),
      bin_(bin),
      weights_(problem.bins[bin].room.size(), 1),
      room_(problem.bins[bin].room),
      conflicts_taken_(problem.items.size()) {}

void Knapsack::Begin(const Values& values, const Counts& wanted, bool with_worthless) {
  candidates_.clear();
  for (const ItemId id : problem_.items.ids()) {
    const Item& item = problem_.items[id];
    if (wanted[id] == 0 || !item.bins.Contains(bin_) || (values[id] <= 0 && !with_worthless))
      continue;
    Candidate& added = candidates_.emplace_back(
        Candidate{id, &item, values[id], item.conflicts_with_itself ? 1 : wanted[id]});
    added.most = RoomFor(added);
  }
  work_ = problem_.items.size() + 20;
}

int Knapsack::RoomFor(const Candidate& candidate) const {
  if (conflicts_taken_[candidate.id] > 0) return 0;
  std::int64_t count = candidate.most - candidate.taken;
  for (const auto& [dimension, amount] : candidate.item->size) {
    if (room_[dimension] < amount) return 0;
    if (count > 1) count = std::min(count, room_[dimension] / amount);
  }
  return static_cast<int>(count);
}

void Knapsack::Take(Candidate& candidate, int count) {
  candidate.taken += count;
  for (const auto& [dimension, amount] : candidate.item->size) room_[dimension] -= amount * count;
  for (const ItemId conflicting : candidate.item->conflicts) conflicts_taken_[conflicting] += count;
  work_ += candidate.item->conflicts.size() / 8;
}

Pattern Knapsack::Taken() const {
  Pattern pattern{bin_};
  for (const Candidate& each : candidates_) {
    if (each.taken > 0) pattern.contents.emplace_back(each.id, each.taken);
  }
  std::ranges::sort(pattern.contents);
  return pattern;
}

void Knapsack::Rank() {
  const double total = std::reduce(weights_.begin(), weights_.end());
  for (double& weight : weights_) weight /= total;
  for (Candidate& each : candidates_) {
    each.weight = 0;
    for (const auto& [dimension, amount] : each.item->size) {
      each.weight +=
          weights_[dimension] * static_cast<double>(amount) / static_cast<double>(room_[dimension]);
    }
    each.yield = each.value / each.weight;
  }
  std::ranges::sort(candidates_, [](const Candidate& one, const Candidate& other) {
    return one.yield != other.yield ? one.yield > other.yield : one.id < other.id;
  });
  weight_before_.assign(1, 0);
  value_before_.assign(1, 0);
  for (const Candidate& each : candidates_) {
    weight_before_.push_back(weight_before_.back() + (each.weight * each.most));
    value_before_.push_back(value_before_.back() + (each.value * each.most));
  }
  work_ += (8 * candidates_.size()) + weights_.size();
}

double Knapsack::Bound(std::size_t from, double room) const {
  const double limit = weight_before_[from] + std::max(room, 0.0);
  const auto split = static_cast<std::size_t>(std::ranges::upper_bound(weight_before_, limit) -
                                              weight_before_.begin() - 1);
  const double whole = value_before_[split] - value_before_[from];
  if (split == candidates_.size()) return whole;
  return whole +
         ((limit - weight_before_[split]) * candidates_[split].value / candidates_[split].weight);
}

// A dimension that the fractional filling overruns gets more weight, in ever smaller steps.
double Knapsack::TuneWeights(double floor) {
  constexpr int kRounds = 8;
  constexpr double kLeastWeight = 1e-4;
  std::vector<double> best = weights_;
  double lowest = std::numeric_limits<double>::infinity();
  std::vector<double> used;
  for (int round = 0; round < kRounds; ++round) {
    Rank();
    if (const double bound = Bound(0, 1); bound < lowest)
      std::tie(lowest, best) = std::tie(bound, weights_);
    if (lowest <= floor) break;
    used.assign(weights_.size(), 0);
    for (std::size_t i = 0; i < candidates_.size() && weight_before_[i] < 1; ++i) {
      const double count =
          std::min<double>(candidates_[i].most, (1 - weight_before_[i]) / candidates_[i].weight);
      for (const auto& [dimension, amount] : candidates_[i].item->size) {
        used[dimension] +=
            count * static_cast<double>(amount) / static_cast<double>(room_[dimension]);
      }
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      const double step = (std::clamp(used[i], 0.25, 3.0) - 1) / (1 + (0.5 * round));
      weights_[i] = std::max(kLeastWeight, weights_[i] * (1 + step));
    }
  }
  weights_ = std::move(best);
  if (lowest > floor) Rank();
  return lowest;
}

// Repeatedly takes the item with the most value for its share of the remaining room, so that no
// dimension runs out early. In a large bin, depth-first search alone would only ever reconsider the
// last few items.
Knapsack::Filling Knapsack::FillEvenly() {
  constexpr std::size_t kMostCompared = 100;
  Filling filling;
  while (true) {
    Candidate* best = nullptr;
    double best_yield = 0;
    std::size_t compared = 0;
    for (Candidate& each : candidates_) {
      if (RoomFor(each) == 0) continue;
      double share = 0;
      for (const auto& [dimension, amount] : each.item->size) {
        share += (weights_[dimension] + 0.05) * static_cast<double>(amount) /
                 static_cast<double>(room_[dimension]);
      }
      if (each.value / share > best_yield)
        std::tie(best, best_yield) = std::pair(&each, each.value / share);
      if (++compared == kMostCompared) break;
    }
    work_ += compared + (candidates_.size() / 2);
    if (best == nullptr) break;
    const int count = std::max(1, RoomFor(*best) / 3);
    Take(*best, count);
    filling.value += best->value * count;
  }
  filling.pattern = Taken();
  for (Candidate& each : candidates_) Take(each, -each.taken);
  return filling;
}

void Knapsack::Search(std::size_t from, double value, double room, const auto& visit) {
  if (value > floor_) visit(value);
  for (std::size_t next = from; next < candidates_.size(); ++next) {
    if (--steps_left_ < 0) return;
    Candidate& candidate = candidates_[next];
    int count = RoomFor(candidate);
    if (count == 0) continue;
    if (value + Bound(next, room) <= floor_) return;
    for (Take(candidate, count); count > 0; --count) {
      Search(next + 1, value + (candidate.value * count), room - (candidate.weight * count), visit);
      Take(candidate, -1);
    }
  }
}

Knapsack::Filling Knapsack::Fill(const Values& values, const Counts& wanted, double floor,
                                 int steps, Effort& effort) {
  Begin(values, wanted, /*with_worthless=*/false);
  Filling best;
  const double bound = TuneWeights(floor);
  if (bound > floor) {
    best = FillEvenly();
    floor_ = std::max(floor, best.value);
    steps_left_ = steps;
    Search(0, 0, 1, [&](double value) {
      best = {Taken(), value};
      floor_ = value;
    });
    work_ += 2 * static_cast<std::size_t>(steps - steps_left_);
  }
  best.ceiling = bound > floor && steps_left_ >= 0 ? floor_ : bound;
  effort.Spend(work_);
  return best;
}

bool Knapsack::Enumerate(const Values& values, const Counts& wanted, double floor, int steps,
                         Effort& effort, std::vector<Pattern>& patterns) {
  Begin(values, wanted, /*with_worthless=*/true);
  floor_ = floor - 1e-9;
  steps_left_ = steps;
  if (!candidates_.empty() && TuneWeights(floor_) > floor_) {
    Search(0, 0, 1, [&](double /*value*/) {
      const auto fits = [&](const Candidate& each) { return RoomFor(each) > 0; };
      if (std::ranges::none_of(candidates_, fits)) patterns.push_back(Taken());
    });
  }
  effort.Spend(work_ + (4 * static_cast<std::size_t>(steps - steps_left_)));
  return steps_left_ >= 0;
}

}  // namespace plimsoll::packing
