#include <cmath>

#include <plimsoll/engine/scheduler/scorers/scorers.h>

namespace plimsoll::scorers {
namespace {

// The population's. With two values the scheduler takes a shortcut, whose rounding differs.
double StandardDeviation(std::span<const double> values) {
  if (values.size() < 2) return 0;
  if (values.size() == 2) return std::abs((values[0] - values[1]) / 2);
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += value;
  double squares = 0;
  for (const double value : values) squares += (value - (sum / count)) * (value - (sum / count));
  return std::sqrt(squares / count);
}

// The more evenly the node's resources would be used, the better.
class BalancedAllocationScorer final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void ScoreNodes(PodId pod, std::span<const NodeId> nodes, std::span<Score> scores) override {
    Amounts requests;
    for (const auto& each : options_.balanced_resources) {
      const std::int64_t request = AmountOf(snapshot_.shape(pod).requests, each.resource);
      if (IsScored(each.resource, request)) requests.push_back({each.resource, request});
    }
    if (std::ranges::none_of(requests, &Amount::value)) return;

    const ResourceColumns& columns = snapshot_.columns();
    std::vector<double> fractions(requests.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      std::size_t count = 0;
      for (const auto& [resource, request] : requests) {
        const auto allocatable = static_cast<double>(columns.Allocatable(nodes[i], resource));
        const auto used = static_cast<double>(request + columns.Requested(nodes[i], resource));
        if (allocatable > 0) fractions[count++] = std::min(used / allocatable, 1.0);
      }
      const double deviation = StandardDeviation(std::span(fractions).first(count));
      scores[i] = static_cast<Score>((1 - deviation) * kMaxScore);
    }
  }
};

}  // namespace

std::unique_ptr<Scorer> BalancedAllocation(Snapshot& snapshot, const ScoreOptions& options) {
  return std::make_unique<BalancedAllocationScorer>(snapshot, options);
}

}  // namespace plimsoll::scorers
