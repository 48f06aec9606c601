#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <plimsoll/predicates/filter.h>
#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// Decides whether a pod may run on a node, and if not, why. It prepares the filters' checks once
// for each cohort and caches them.
class PredicateChecker {
 public:
  // `snapshot` must outlive the checker.
  explicit PredicateChecker(Snapshot& snapshot, FilterOptions options = {},
                            const FilterRegistry& registry = DefaultFilters());
  PredicateChecker(const PredicateChecker&) = delete;
  PredicateChecker& operator=(const PredicateChecker&) = delete;

  // `pod` must not be bound. The result is valid until the next call, a change to an Object, or the
  // first pod of a new cohort.
  const PodFit& FitOf(PodId pod) {
    const Pod& incoming = snapshot_.pod(pod);
    const bool same_as_last = incoming.cohort == last_cohort_ && !incoming.pinned_node &&
                              !incoming.node_name && !incoming.has_own_claims &&
                              version_ == CurrentVersion();
    return same_as_last ? *last_fit_ : LookUp(pod);
  }

  bool Fits(PodId pod, NodeId node) { return FitOf(pod).Fits(node); }

  // Whether the pod has the same PodFit as the rest of its cohort.
  bool SharesFit(PodId pod) const {
    const Pod& incoming = snapshot_.pod(pod);
    return !incoming.pinned_node && !incoming.node_name && !incoming.has_own_claims &&
           !snapshot_.cohort(pod).has_ephemeral_claims;
  }

  const FilterOptions& options() const { return options_; }

 private:
  struct NamedFilter {
    std::string name;
    std::unique_ptr<Filter> filter;
  };

  struct Prepared {
    std::unique_ptr<const PodFit> fit;
    KindSet kinds_read = 0;
    std::uint64_t object_version = 0;  // The snapshot's version when `fit` was prepared.
  };
  // A check's plugin, subject and room.
  using CheckKey = std::tuple<std::string_view, std::size_t, std::int64_t>;

  // Both only grow, so their sum changes whenever either does.
  std::uint64_t CurrentVersion() const {
    return snapshot_.object_version() + snapshot_.dictionary().term_count();
  }
  const PodFit& LookUp(PodId pod);
  Prepared Prepare(PodId pod);
  std::uint64_t KeyOf(const Checklist& list);

  Snapshot& snapshot_;
  FilterOptions options_;
  std::vector<NamedFilter> filters_;
  IdVector<CohortId, Prepared> fits_;
  std::vector<CohortId> prepared_;  // The cohorts that have a fit.
  // For the last pod that could not share its cohort's fit.
  std::unique_ptr<const PodFit> own_fit_;
  std::map<std::vector<CheckKey>, std::uint64_t> keys_;
  std::uint64_t version_ = 0;
  std::size_t term_count_ = 0;
  std::uint64_t fits_made_ = 0;
  CohortId last_cohort_;
  const PodFit* last_fit_ = nullptr;
};

}  // namespace plimsoll
