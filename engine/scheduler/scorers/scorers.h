#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include <plimsoll/engine/scheduler/scorer.h>

// Each is in the file of its name. `options` outlives the scorer.
namespace plimsoll::scorers {

std::unique_ptr<Scorer> TaintToleration(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> NodeAffinity(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> NodeResourcesFit(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> PodTopologySpread(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> InterPodAffinity(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> BalancedAllocation(Snapshot& snapshot, const ScoreOptions& options);
std::unique_ptr<Scorer> ImageLocality(Snapshot& snapshot, const ScoreOptions& options);

// The base of the built-in scorers.
class BuiltIn : public Scorer {
 public:
  BuiltIn(Snapshot& snapshot, const ScoreOptions& options)
      : snapshot_(snapshot), dictionary_(snapshot.dictionary()), options_(options) {}

 protected:
  Snapshot& snapshot_;
  Dictionary& dictionary_;
  const ScoreOptions& options_;
};

// Scales scores so that the highest is kMaxScore, unless all are 0.
inline void ScaleToHighest(std::span<Score> scores) {
  const Score highest = std::ranges::max(scores);
  if (highest == 0) return;
  for (Score& score : scores) score = kMaxScore * score / highest;
}

// The resource scores leave out a device that the pod does not ask for.
inline bool IsScored(ResourceId resource, std::int64_t request) {
  return resource <= kEphemeralStorage || request > 0;
}

}  // namespace plimsoll::scorers
