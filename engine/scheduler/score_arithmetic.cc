#include <plimsoll/base/vectorised.h>
#include <plimsoll/engine/scheduler/score_arithmetic.h>

namespace plimsoll {

PLIMSOLL_VECTORISED Score HighestOf(std::span<const Score> scores) {
  Score highest = scores.front();
#pragma omp simd reduction(max : highest)
  for (std::size_t i = 0; i < scores.size(); ++i)
    highest = scores[i] > highest ? scores[i] : highest;
  return highest;
}

PLIMSOLL_VECTORISED Score LowestOf(std::span<const Score> scores) {
  Score lowest = scores.front();
#pragma omp simd reduction(min : lowest)
  for (std::size_t i = 0; i < scores.size(); ++i) lowest = scores[i] < lowest ? scores[i] : lowest;
  return lowest;
}

PLIMSOLL_VECTORISED void ScaleFrom(Score full, std::span<Score> scores) {
#pragma omp simd
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = Quotient(kMaxScore * scores[i], full);
}

PLIMSOLL_VECTORISED void AddWeighted(std::span<Score> parts, int weight, std::span<Score> totals) {
#pragma omp simd
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] *= weight;
    totals[i] += parts[i];
  }
}

}  // namespace plimsoll
