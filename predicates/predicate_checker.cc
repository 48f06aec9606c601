#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {

PredicateChecker::PredicateChecker(Snapshot& snapshot, FilterOptions options,
                                   const FilterRegistry& registry)
    : snapshot_(snapshot), options_(std::move(options)) {
  for (const auto& [name, make] : registry) {
    if (std::ranges::count(options_.disabled, name) == 0) {
      filters_.push_back({name, make(snapshot, options_)});
    }
  }
}

std::unique_ptr<const PodFit> PredicateChecker::Prepare(PodId pod) {
  Checklist list;
  list.checks.reserve(8);
  for (const auto& [name, filter] : filters_) {
    filter->Prepare(pod, list);
    if (!list.rejection.empty()) break;
    for (Check& check : list.checks) {
      if (check.plugin.empty()) check.plugin = name;
    }
  }
  return std::make_unique<const PodFit>(std::move(list), ++fits_made_);
}

const PodFit& PredicateChecker::LookUp(PodId pod) {
  const Pod& judged = snapshot_.pod(pod);
  if (!SharesFit(pod)) {
    own_fit_ = Prepare(pod);
    return *own_fit_;
  }

  // At about a kilobyte each, this bounds the memory where every pod is a cohort of its own.
  constexpr std::size_t kMostFits = 16'384;
  if (version_ != CurrentVersion() || fits_.size() == kMostFits) fits_.clear();
  version_ = CurrentVersion();
  std::unique_ptr<const PodFit>& fit = fits_[judged.cohort];
  if (!fit) fit = Prepare(pod);
  last_cohort_ = judged.cohort;
  last_fit_ = fit.get();
  return *fit;
}

}  // namespace plimsoll
