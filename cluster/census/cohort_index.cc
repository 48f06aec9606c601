#include <iterator>

#include <plimsoll/cluster/census/cohort_index.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {
namespace {

// What `index` has under any of `traits`, in ascending order and each once.
template <typename Key>
std::vector<Key> Gather(const absl::flat_hash_map<Trait, std::vector<Key>>& index,
                        const std::vector<Trait>& traits) {
  std::vector<Key> keys;
  for (const Trait& trait : traits) {
    if (const auto found = index.find(trait); found != index.end()) {
      keys.insert(keys.end(), found->second.begin(), found->second.end());
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

}  // namespace

bool CohortIndex::Describes(const PodQuery& query, CohortId cohort) {
  if (query.trait.type != Trait::Type::kNone) {
    IndexNewCohorts();
    const auto holders = cohorts_.find(query.trait);
    if (holders == cohorts_.end() || !std::ranges::binary_search(holders->second, cohort)) {
      return false;
    }
  }
  return std::ranges::all_of(query.matchers, [&](const PodMatcher& matcher) {
    return Matches(cluster_, matcher, cluster_.dictionary[cohort]);
  });
}

std::optional<std::vector<Trait>> CohortIndex::Rarest(std::vector<std::vector<Trait>> lists) const {
  if (lists.empty()) return std::nullopt;
  return std::move(*std::ranges::min_element(lists, {}, [&](const std::vector<Trait>& traits) {
    std::size_t holders = 0;
    for (const Trait& trait : traits) {
      if (const auto found = cohorts_.find(trait); found != cohorts_.end()) {
        holders += found->second.size();
      }
    }
    return holders;
  }));
}

void CohortIndex::IndexNewCohorts() {
  const Dictionary& dictionary = cluster_.dictionary;
  for (; indexed_cohorts_ < dictionary.cohort_count(); ++indexed_cohorts_) {
    const CohortId cohort(indexed_cohorts_);
    for (const Trait& trait : TraitsOf(dictionary, dictionary[cohort])) {
      cohorts_[trait].push_back(cohort);
    }
  }
}

void CohortIndex::IndexNewTerms() {
  IndexNewCohorts();
  const Dictionary& dictionary = cluster_.dictionary;
  for (; indexed_terms_ < dictionary.term_count(); ++indexed_terms_) {
    const TermId term(indexed_terms_);
    for (const Trait& trait : Rarest(NecessaryTraits(dictionary, dictionary[term].pods))
                                  .value_or(std::vector{Trait()})) {
      terms_[trait].push_back(term);
    }
  }
}

std::vector<CohortId> CohortIndex::Find(const PodQuery& query) {
  IndexNewCohorts();
  std::vector<std::vector<Trait>> lists;
  if (query.trait.type != Trait::Type::kNone) lists.push_back({query.trait});
  for (const PodMatcher& matcher : query.matchers) {
    std::ranges::move(NecessaryTraits(cluster_.dictionary, matcher), std::back_inserter(lists));
  }
  std::vector<CohortId> cohorts;
  if (const auto traits = Rarest(std::move(lists))) {
    cohorts = Gather(cohorts_, *traits);
  } else {
    for (const CohortId cohort : cluster_.dictionary.cohorts()) cohorts.push_back(cohort);
  }
  std::erase_if(cohorts, [&](CohortId cohort) { return !Describes(query, cohort); });
  return cohorts;
}

std::vector<TermId> CohortIndex::TermsMatching(CohortId cohort) {
  const Dictionary& dictionary = cluster_.dictionary;
  if (dictionary.term_count() == 0) return {};
  IndexNewTerms();
  std::vector<Trait> traits = TraitsOf(dictionary, dictionary[cohort]);
  traits.emplace_back();
  std::vector<TermId> terms = Gather(terms_, traits);
  std::erase_if(terms, [&](TermId term) {
    return !Matches(cluster_, dictionary[term].pods, dictionary[cohort]);
  });
  return terms;
}

}  // namespace plimsoll
