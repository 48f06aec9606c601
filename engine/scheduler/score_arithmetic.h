#pragma once

#include <span>

#include <plimsoll/engine/scheduler/scorer.h>

namespace plimsoll {

// Passes over the scores of a sample, which has thousands of nodes in a large cluster. All are
// vectorised. There is at least one score.

Score HighestOf(std::span<const Score> scores);
Score LowestOf(std::span<const Score> scores);

// Scales scores that are not negative so that `full` becomes kMaxScore, rounding down.
void ScaleFrom(Score full, std::span<Score> scores);

// Multiplies `parts` by `weight`, and adds them to `totals`.
void AddWeighted(std::span<Score> parts, int weight, std::span<Score> totals);

// Scales scores so that the highest is kMaxScore, unless all are 0.
inline void ScaleToHighest(std::span<Score> scores) {
  if (const Score highest = HighestOf(scores); highest > 0) ScaleFrom(highest, scores);
}

}  // namespace plimsoll
