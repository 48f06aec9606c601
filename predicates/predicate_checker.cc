#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {
namespace {

// At about a kilobyte each, this bounds the memory where every pod is a cohort of its own.
constexpr std::size_t kMostFits = 16'384;

}  // namespace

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
  const std::uint64_t likeness = LikenessOf(list);
  return std::make_unique<const PodFit>(std::move(list), likeness);
}

std::uint64_t PredicateChecker::LikenessOf(const Checklist& list) {
  const std::uint64_t unlike_any = ++fits_made_;
  if (!list.rejection.empty()) return unlike_any;
  std::vector<Demand> demands;
  for (const Check& check : list.checks) {
    if (check.trend == Check::Trend::kShifting) continue;
    if (!check.subject) return unlike_any;
    demands.emplace_back(check.plugin, *check.subject, check.room ? check.room->value : 0);
  }
  if (likenesses_.size() == kMostFits) likenesses_.clear();
  return likenesses_.try_emplace(std::move(demands), unlike_any).first->second;
}

const PodFit& PredicateChecker::LookUp(PodId pod) {
  const Pod& judged = snapshot_.pod(pod);
  if (!SharesFit(pod)) {
    own_fit_ = Prepare(pod);
    return *own_fit_;
  }

  if (version_ != CurrentVersion() || fits_.size() == kMostFits) fits_.clear();
  version_ = CurrentVersion();
  std::unique_ptr<const PodFit>& fit = fits_[judged.cohort];
  if (!fit) fit = Prepare(pod);
  last_cohort_ = judged.cohort;
  last_fit_ = fit.get();
  return *fit;
}

}  // namespace plimsoll
