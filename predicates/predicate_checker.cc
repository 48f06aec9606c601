#include <algorithm>

#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {
namespace {

// A fit takes about a kilobyte. This bounds the cache when every pod has a cohort of its own.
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

PredicateChecker::Prepared PredicateChecker::Prepare(PodId pod) {
  Checklist list;
  list.checks.reserve(8);
  KindSet kinds_read = 0;
  for (const auto& [name, filter] : filters_) {
    filter->Prepare(pod, list);
    kinds_read |= filter->KindsRead(pod);
    if (options_.only) {
      std::erase_if(list.checks, [&](const Check& check) { return !options_.only(check.cause); });
      if (!options_.only(list.rejection_cause)) list.rejection.clear();
    }
    if (!list.rejection.empty()) break;
    for (Check& check : list.checks) {
      if (check.plugin.empty()) check.plugin = name;
    }
  }
  const std::uint64_t key = KeyOf(list);
  return {std::make_unique<const PodFit>(std::move(list), fits_made_, key), kinds_read,
          snapshot_.object_version()};
}

std::uint64_t PredicateChecker::KeyOf(const Checklist& list) {
  const std::uint64_t unlike_any = ++fits_made_;
  if (!list.rejection.empty()) return unlike_any;
  std::vector<CheckKey> check_keys;
  for (const Check& check : list.checks) {
    if (check.trend == Check::Trend::kShifting) continue;
    if (!check.subject) return unlike_any;
    check_keys.emplace_back(check.plugin, *check.subject, check.room ? check.room->value : 0);
  }
  if (keys_.size() == kMostFits) keys_.clear();
  return keys_.try_emplace(std::move(check_keys), unlike_any).first->second;
}

const PodFit& PredicateChecker::LookUp(PodId pod) {
  const Pod& incoming = snapshot_.pod(pod);
  if (!SharesFit(pod)) {
    own_fit_ = Prepare(pod).fit;
    return *own_fit_;
  }

  // A new anti-affinity term may repel any other pod, so it invalidates every cached fit.
  const std::size_t term_count = snapshot_.dictionary().term_count();
  if (std::exchange(term_count_, term_count) != term_count || prepared_.size() == kMostFits) {
    for (const CohortId cohort : std::exchange(prepared_, {})) fits_[cohort] = {};
  }
  version_ = CurrentVersion();
  Prepared& prepared = fits_.Reach(incoming.cohort);
  if (!prepared.fit) prepared_.push_back(incoming.cohort);
  if (!prepared.fit || snapshot_.object_version(prepared.kinds_read) > prepared.object_version) {
    prepared = Prepare(pod);
  }
  last_cohort_ = incoming.cohort;
  last_fit_ = prepared.fit.get();
  return *last_fit_;
}

}  // namespace plimsoll
