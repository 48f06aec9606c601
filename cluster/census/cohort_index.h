#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/census/trait.h>
#include <plimsoll/cluster/cluster.h>

namespace plimsoll {

// A description of pods: those that have `trait`, if there is one, and that all `matchers` match.
struct PodQuery {
  Trait trait;
  std::vector<PodMatcher> matchers;
  bool skips_terminating = false;
  auto Fields() const { return std::tie(trait, matchers, skips_terminating); }
};

// Inverted indexes from a query to its cohorts, and from a cohort to the terms that match it. They
// catch up with the Dictionary when they are asked, and so cost nothing where no pod has a rule.
class CohortIndex {
 public:
  explicit CohortIndex(const Cluster& cluster) : cluster_(cluster) {}

  bool Describes(const PodQuery& query, CohortId cohort);

  // In ascending order.
  std::vector<CohortId> Find(const PodQuery& query);
  std::vector<TermId> TermsMatching(CohortId cohort);

  // Remembers a query by a number, for the cohorts that are still to come.
  void File(const PodQuery& query, std::size_t number);
  // In ascending order: all those that describe the cohort, and a few more.
  std::vector<std::size_t> FiledFor(CohortId cohort) const;

 private:
  std::optional<std::vector<Trait>> RarestFor(const PodQuery& query);
  // The list that the fewest cohorts have; absent if there is no list.
  std::optional<std::vector<Trait>> Rarest(std::vector<std::vector<Trait>> lists) const;
  void IndexNewCohorts();
  void IndexNewTerms();

  const Cluster& cluster_;
  absl::flat_hash_map<Trait, std::vector<CohortId>> cohorts_;
  absl::flat_hash_map<Trait, std::vector<TermId>>
      terms_;  // Under Trait(): those that any may match.
  absl::flat_hash_map<Trait, std::vector<std::size_t>> filed_;  // Likewise.
  std::size_t indexed_cohorts_ = 0;
  std::size_t indexed_terms_ = 0;
};

}  // namespace plimsoll
