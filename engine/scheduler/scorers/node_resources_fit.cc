#include <plimsoll/engine/scheduler/scorers/scorers.h>

namespace plimsoll::scorers {
namespace {

// Straight lines between the points, and level beyond the ends.
Score Interpolate(std::span<const ScoreOptions::Point> shape, Score utilization) {
  const auto above =
      std::ranges::lower_bound(shape, utilization, {}, &ScoreOptions::Point::utilization);
  if (above == shape.begin()) return shape.front().score;
  if (above == shape.end()) return shape.back().score;
  const auto below = above - 1;
  return below->score + ((above->score - below->score) * (utilization - below->utilization) /
                         (above->utilization - below->utilization));
}

// The weighted mean, over resources, of what the strategy makes of how full the node would be.
class NodeResourcesFitScorer final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void ScoreNodes(PodId pod, std::span<const NodeId> nodes, std::span<Score> scores) override {
    const ResourceColumns& columns = snapshot_.columns();
    const bool by_ratio = options_.strategy == ScoreOptions::Strategy::kRequestedToCapacityRatio;
    weights_.assign(nodes.size(), 0);
    for (const auto& [resource, weight] : options_.fit_resources) {
      const std::int64_t request = AmountOf(snapshot_.shape(pod).padded_when_scored, resource);
      if (!IsScored(resource, request)) continue;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const std::int64_t allocatable = columns.Allocatable(nodes[i], resource);
        if (allocatable == 0) continue;
        const std::int64_t used = request + columns.PaddedRequested(nodes[i], resource);
        const Score score = ScoreResource(std::min(used, allocatable), allocatable);
        if (by_ratio && score == 0) continue;
        scores[i] += score * weight;
        weights_[i] += weight;
      }
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (weights_[i] == 0) continue;
      // The ratio rounds half up, and the others down.
      scores[i] = ((2 * scores[i]) + (by_ratio ? weights_[i] : 0)) / (2 * weights_[i]);
    }
  }

 private:
  Score ScoreResource(std::int64_t used, std::int64_t allocatable) const {
    switch (options_.strategy) {
      case ScoreOptions::Strategy::kLeastAllocated:
        return (allocatable - used) * kMaxScore / allocatable;
      case ScoreOptions::Strategy::kMostAllocated:
        return used * kMaxScore / allocatable;
      case ScoreOptions::Strategy::kRequestedToCapacityRatio:
        return Interpolate(options_.ratio_shape, used * kMaxScore / allocatable);
    }
    return 0;
  }

  std::vector<Score> weights_;
};

}  // namespace

std::unique_ptr<Scorer> NodeResourcesFit(Snapshot& snapshot, const ScoreOptions& options) {
  return std::make_unique<NodeResourcesFitScorer>(snapshot, options);
}

}  // namespace plimsoll::scorers
