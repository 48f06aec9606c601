#pragma once

#include <deque>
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
  explicit Census(const Cluster& cluster) : cluster_(cluster), index_(cluster) {}

  // The references last as long as the Census.
  const Tally& TallyOf(const PodQuery& query, const DomainScope& scope);
  const Domains& DomainsOf(const DomainScope& scope);

  std::vector<CohortId> Find(const PodQuery& query) { return index_.Find(query); }
  std::vector<TermId> TermsMatching(CohortId cohort) { return index_.TermsMatching(cohort); }

  // In no particular order; finished pods included.
  std::span<const PodId> MembersOf(CohortId cohort) const {
    return cohorts_.Has(cohort) ? cohorts_[cohort].members : std::span<const PodId>();
  }

 private:
  friend class Snapshot;

  struct CohortState {
    PodList members;
    std::vector<Tally*> tallies;
  };
  struct Entry {
    PodQuery query;
    Tally tally;
  };

  void AddNode(NodeId node);
  void RemoveNode(NodeId node);
  void Enrol(PodId pod);
  void Withdraw(PodId pod);
  void CountBound(const Pod& pod, int sign) {
    for (Tally* tally : cohorts_[pod.cohort].tallies) {
      tally->Count(pod.node, pod.IsTerminating(), sign);
    }
  }
  void RecountForNamespaces();
  void AdmitNewCohorts();
  void SetCounted(CohortId cohort, Tally& tally, bool counted);

  const Cluster& cluster_;
  CohortIndex index_;
  IdVector<CohortId, CohortState> cohorts_;
  IdVector<PodId, std::uint32_t> place_among_members_;
  std::deque<Domains> domains_;
  std::deque<Entry> tallies_;
  absl::flat_hash_map<DomainScope, const Domains*> domains_by_scope_;
  absl::flat_hash_map<std::pair<PodQuery, const Domains*>, const Tally*> tallies_by_query_;
};

}  // namespace plimsoll
