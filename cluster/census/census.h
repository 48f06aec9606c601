#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/census/cohort_index.h>
#include <plimsoll/cluster/census/tally.h>

namespace plimsoll {

// Answers "how many such pods are in this node's zone?" without looking at pods.
//
// A tally is built when it is first asked for, from the members of the cohorts that it describes.
// From then on each of those cohorts lists it, so a bind touches just the tallies that it changes.
// A revert replays the opposite binds, which keeps right even a tally built inside the trial.
class Census {
 public:
  explicit Census(const Cluster& cluster);

  // A tally for scores is not kept up inside a Snapshot::UnscoredTrial.
  enum class Use : std::uint8_t { kFilters, kScores };

  // The references last as long as the Census.
  const Tally& TallyOf(const PodQuery& query, const DomainScope& scope, Use use = Use::kFilters);
  const Topology& TopologyOf(Symbol key);

  std::vector<CohortId> Find(const PodQuery& query) { return index_.Find(query); }
  std::vector<TermId> TermsMatching(CohortId cohort) { return index_.TermsMatching(cohort); }

  // In no particular order; finished pods included.
  std::span<const PodId> MembersOf(CohortId cohort) const {
    return cohorts_.Has(cohort) ? cohorts_[cohort].members : std::span<const PodId>();
  }

  struct Headcount {
    int active = 0;     // See Pod::IsActive.
    int available = 0;  // See Cluster::IsAvailable.
  };
  Headcount HeadcountOf(CohortId cohort) const {
    return cohorts_.Has(cohort) ? cohorts_[cohort].headcount : Headcount();
  }

  // The PodDisruptionBudgets that select such pods. Good until one comes, goes or selects others.
  std::span<const ObjectKey> BudgetsOf(CohortId cohort);

 private:
  friend class Snapshot;

  struct CohortState {
    PodList members;
    std::vector<Tally*> tallies;
    std::vector<Tally*> score_tallies;
    Headcount headcount;

    std::vector<Tally*>& TalliesFor(Use use) {
      return use == Use::kScores ? score_tallies : tallies;
    }
  };
  // The first `seen` scopes, less those that count no node with some labels.
  struct ScopesOfLabels {
    std::vector<Domains*> scopes;
    std::size_t seen = 0;
  };
  struct Entry {
    PodQuery query;
    Use use;
    Tally tally;
  };

  void AddNode(NodeId node);
  void RemoveNode(NodeId node);
  void Enrol(PodId pod);
  void Withdraw(PodId pod);
  void CountBound(const Pod& pod, int sign) {
    const CohortState& cohort = cohorts_[pod.cohort];
    for (Tally* tally : cohort.tallies) tally->Count(pod.node, pod.IsTerminating(), sign);
    if (unscored_trials_ > 0) return;
    for (Tally* tally : cohort.score_tallies) tally->Count(pod.node, pod.IsTerminating(), sign);
  }
  const Domains& DomainsOf(const DomainScope& scope);
  void CountHead(const Pod& pod, int sign);
  void ForgetBudgets() { budgets_.clear(); }
  const std::vector<Domains*>& ScopesOf(const Node& node);
  void RecountForNamespaces();
  void AdmitNewCohorts();
  void SetCounted(CohortId cohort, Entry& entry, bool counted);

  const Cluster& cluster_;
  CohortIndex index_;
  IdVector<CohortId, CohortState> cohorts_;
  IdVector<PodId, std::uint32_t> place_among_members_;
  IdVector<CohortId, std::optional<std::vector<ObjectKey>>> budgets_;
  std::map<Symbol, Topology> topologies_;
  std::deque<Domains> domains_;
  IdVector<LabelSetId, ScopesOfLabels> scopes_by_labels_;
  std::deque<Entry> tallies_;
  absl::flat_hash_map<DomainScope, const Domains*> domains_by_scope_;
  absl::flat_hash_map<std::tuple<PodQuery, const Domains*, Use>, const Tally*> tallies_by_query_;
  int unscored_trials_ = 0;
};

}  // namespace plimsoll
