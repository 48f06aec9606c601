#include <cmath>
#include <limits>

#include <plimsoll/engine/scheduler/scorers/scorers.h>
#include <plimsoll/predicates/spread.h>

namespace plimsoll::scorers {
namespace {

// The fewer pods like this one that a node's domains have, the better.
class PodTopologySpreadScorer final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void ScoreNodes(PodId pod, std::span<const NodeId> nodes, std::span<Score> scores) override {
    const std::vector<SpreadConstraint> constraints =
        SpreadConstraintsOf(snapshot_, pod, /*required=*/false, options_.default_spread);
    if (constraints.empty()) return;

    // The system's defaults must also work on nodes without a zone. Otherwise a node that lacks a
    // key takes no part.
    const bool lenient = options_.system_spread && snapshot_.shape(pod).spread.empty();
    const auto together = lenient ? std::span<const SpreadConstraint>() : std::span(constraints);
    std::vector<Crowding> crowding;
    crowding.reserve(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) crowding.push_back({nodes[i], &scores[i]});
    for (const SpreadConstraint& constraint : together) {
      const Domains& domains = snapshot_.census().DomainsOf({constraint.topology_key});
      std::erase_if(crowding, [&](const Crowding& each) { return !domains.Of(each.node); });
    }
    for (const SpreadConstraint& constraint : constraints) {
      AddCrowding(pod, constraint, together, crowding);
    }
    Invert(crowding);
  }

 private:
  struct Crowding {
    NodeId node;
    Score* score;
    double raw = 0;
  };

  void AddCrowding(PodId pod, const SpreadConstraint& constraint,
                   std::span<const SpreadConstraint> together, std::span<Crowding> crowding) {
    Census& census = snapshot_.census();
    const bool by_host = constraint.topology_key == symbols::kHostname;
    const Domains& domains = census.DomainsOf({constraint.topology_key});
    const Tally& tally =
        census.TallyOf(SpreadQuery(snapshot_, pod, constraint),
                       by_host ? DomainScope{symbols::kNodeName}
                               : SpreadScope(snapshot_, pod, constraint, together));

    // A count weighs more where there are more domains to choose from.
    const std::size_t size = by_host ? crowding.size() : CountDomains(domains, crowding);
    const double weight = std::log(static_cast<double>(size + 2));
    for (Crowding& each : crowding) {
      if (domains.Of(each.node))
        each.raw += (tally.At(each.node) * weight) + (constraint.max_skew - 1);
    }
  }

  // The nodes without the key are one more.
  static std::size_t CountDomains(const Domains& domains, std::span<const Crowding> crowding) {
    IdSet<DomainId> seen;
    bool any_without = false;
    for (const Crowding& each : crowding) {
      if (const DomainId domain = domains.Of(each.node)) {
        seen.Insert(domain);
      } else {
        any_without = true;
      }
    }
    return seen.Count() + (any_without ? 1 : 0);
  }

  static void Invert(std::span<const Crowding> crowding) {
    Score lowest = std::numeric_limits<Score>::max();
    Score highest = 0;
    for (const Crowding& each : crowding) {
      *each.score = std::llround(each.raw);
      lowest = std::min(lowest, *each.score);
      highest = std::max(highest, *each.score);
    }
    for (const Crowding& each : crowding) {
      *each.score =
          highest == 0 ? kMaxScore : kMaxScore * (highest + lowest - *each.score) / highest;
    }
  }
};

}  // namespace

std::unique_ptr<Scorer> PodTopologySpread(Snapshot& snapshot, const ScoreOptions& options) {
  return std::make_unique<PodTopologySpreadScorer>(snapshot, options);
}

}  // namespace plimsoll::scorers
