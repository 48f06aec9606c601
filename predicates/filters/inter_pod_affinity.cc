#include <plimsoll/cluster/matching.h>
#include <plimsoll/predicates/affinity.h>
#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

// The pod's required affinity and anti-affinity must hold, and so must other pods' anti-affinity.
class InterPodAffinityFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    RequireCompany(snapshot_.cohort(pod), list);
    for (const Term& term : snapshot_.shape(pod).terms) {
      if (term.role != Term::Role::kAntiAffinity) continue;
      Avoid({.matchers = {MatcherOf(term)}}, term, "node(s) didn't match pod anti-affinity rules",
            list);
    }
    for (const TermId id : snapshot_.census().TermsMatching(snapshot_.pod(pod).cohort)) {
      if (dictionary_[id].role != Term::Role::kAntiAffinity) continue;
      Avoid({Trait::Carrying(id)}, dictionary_[id],
            "node(s) didn't satisfy existing pods anti-affinity rules", list);
    }
  }

 private:
  PodMatcher MatcherOf(const Term& term) {
    return OwnTermMatcher(dictionary_, term, options_.loose_namespace_selectors);
  }

  void Avoid(const PodQuery& pods, const Term& term, const char* reason, Checklist& list) {
    list.checks.push_back({.reason = reason,
                           .trend = Check::Trend::kNarrowing,
                           .keep = WhereNone(snapshot_.census().TallyOf(pods, {term.topology_key})),
                           .resolvable = true});
  }

  void RequireCompany(const Cohort& cohort, Checklist& list) {
    // Only a pod that matches all the terms counts for any of them.
    PodQuery company;
    std::vector<Symbol> keys;
    for (const Term& term : cohort.shape->terms) {
      if (term.role != Term::Role::kAffinity) continue;
      company.matchers.push_back(MatcherOf(term));
      keys.push_back(term.topology_key);
    }
    if (keys.empty()) return;

    std::vector<const Tally*> tallies;
    tallies.reserve(keys.size());
    for (const Symbol key : keys) tallies.push_back(&snapshot_.census().TallyOf(company, {key}));
    const bool is_own_company = std::ranges::all_of(company.matchers, [&](const PodMatcher& each) {
      return Matches(snapshot_.cluster(), each, cohort);
    });
    const auto keep = [tallies, is_own_company](std::size_t word, Word nodes) {
      // The first of pods that want to be together has nobody to join.
      const bool is_first = is_own_company && std::ranges::none_of(tallies, &Tally::total);
      for (const Tally* tally : tallies) {
        nodes &= tally->topology().labelled().word(word);
        if (is_first) continue;
        nodes = KeepIf<NodeId>(word, nodes, [&](NodeId node) { return tally->At(node) > 0; });
      }
      return nodes;
    };
    list.checks.push_back(
        {"node(s) didn't match pod affinity rules", Check::Trend::kShifting, keep});
  }
};

}  // namespace

std::unique_ptr<Filter> InterPodAffinity(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<InterPodAffinityFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
