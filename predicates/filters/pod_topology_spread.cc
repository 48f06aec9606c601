#include <plimsoll/predicates/filters/filters.h>
#include <plimsoll/predicates/spread.h>

namespace plimsoll::filters {
namespace {

// With the pod on it, the node's domain may be at most `maxSkew` pods ahead of the emptiest.
class PodTopologySpreadFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    const std::vector<SpreadConstraint> constraints =
        SpreadConstraintsOf(snapshot_, pod, /*required=*/true, options_.default_spread);
    for (const SpreadConstraint& constraint : constraints) {
      const Tally& tally =
          snapshot_.census().TallyOf(SpreadQuery(snapshot_, pod, constraint),
                                     SpreadScope(snapshot_, pod, constraint, constraints));
      const bool counts_itself =
          dictionary_[constraint.selector].Matches(dictionary_[snapshot_.cohort(pod).labels]);
      const int allowed_lead = constraint.max_skew - (counts_itself ? 1 : 0);

      list.checks.push_back(
          {"node(s) didn't match pod topology spread constraints (missing required label)",
           Check::Trend::kFixed, [&tally](std::size_t word, Word nodes) {
             return nodes & tally.topology().labelled().word(word);
           }});
      list.checks.push_back({
          .reason = "node(s) didn't match pod topology spread constraints",
          .trend = Check::Trend::kShifting,
          .keep =
              [&tally, allowed_lead, min_domains = constraint.min_domains](std::size_t word,
                                                                           Word nodes) {
                const int lowest = tally.domain_count() < min_domains ? 0 : tally.Lowest();
                return KeepIf<NodeId>(word, nodes, [&](NodeId node) {
                  return tally.At(node) - lowest <= allowed_lead;
                });
              },
          .resolvable = true,
      });
    }
  }
};

}  // namespace

std::unique_ptr<Filter> PodTopologySpread(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<PodTopologySpreadFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
