#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/predicates/filter.h>
#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// May this pod run on this node, and if not, why? It runs the filters once for each cohort, and
// keeps what they made.
class PredicateChecker {
 public:
  // `snapshot` outlives it.
  explicit PredicateChecker(Snapshot& snapshot, FilterOptions options = {},
                            const FilterRegistry& registry = DefaultFilters());
  PredicateChecker(const PredicateChecker&) = delete;
  PredicateChecker& operator=(const PredicateChecker&) = delete;

  // `pod` is not on a node. The result is good until the next call, or a change to an Object, or
  // the first pod of a new cohort.
  const PodFit& FitOf(PodId pod) {
    const Pod& judged = snapshot_.pod(pod);
    const bool same_as_last = judged.cohort == last_cohort_ && !judged.pinned_node &&
                              !judged.node_name && version_ == CurrentVersion();
    return same_as_last ? *last_fit_ : LookUp(pod);
  }

  bool Fits(PodId pod, NodeId node) { return FitOf(pod).Fits(node); }

  // Whether its fit is that of its whole cohort.
  bool SharesFit(PodId pod) const {
    const Pod& judged = snapshot_.pod(pod);
    return !judged.pinned_node && !judged.node_name && !snapshot_.cohort(pod).has_ephemeral_claims;
  }

  const FilterOptions& options() const { return options_; }

 private:
  struct NamedFilter {
    std::string name;
    std::unique_ptr<Filter> filter;
  };

  // A check's plugin, subject and room.
  using Demand = std::tuple<std::string_view, std::size_t, std::int64_t>;

  // Both only grow, so their sum changes whenever either does.
  std::uint64_t CurrentVersion() const {
    return snapshot_.object_version() + snapshot_.dictionary().term_count();
  }
  const PodFit& LookUp(PodId pod);
  std::unique_ptr<const PodFit> Prepare(PodId pod);
  std::uint64_t LikenessOf(const Checklist& list);

  Snapshot& snapshot_;
  FilterOptions options_;
  std::vector<NamedFilter> filters_;
  absl::flat_hash_map<CohortId, std::unique_ptr<const PodFit>> fits_;
  std::unique_ptr<const PodFit> own_fit_;  // Of the last pod that could not share its cohort's.
  absl::flat_hash_map<std::vector<Demand>, std::uint64_t> likenesses_;
  std::uint64_t version_ = 0;
  std::uint64_t fits_made_ = 0;
  CohortId last_cohort_;
  const PodFit* last_fit_ = nullptr;
};

}  // namespace plimsoll
