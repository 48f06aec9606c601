#pragma once

#include <set>
#include <string>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {

// `maxUnavailable` and percentages go by the scale of a pod's controller, so it must have one.
inline bool BudgetsCanCountReplicas(const Cohort& cohort) {
  const std::optional<Kind> kind = cohort.controller.kind;
  return cohort.controller && (!kind || HasReplicas(*kind));
}

// The disruption controller, and the eviction API that obeys it. A budget keeps the status that it
// was read with until one of its pods changes.
class Budgets {
 public:
  explicit Budgets(Snapshot& snapshot);

  // A pod of this cohort has come, gone or become ready.
  void Touch(CohortId cohort);
  // A budget has been created, changed or deleted.
  void TouchBudget(const ObjectKey& key) { touched_.insert(key); }

  // Brings the status of every touched budget up to date.
  void Update();

  // Why the API server would refuse to evict the pod now; empty if it would not.
  std::string Objection(PodId pod);
  // The same for one of a burst of evictions, between which the disruption controller does not run:
  // a stale status refuses, and an eviction that is granted uses up one disruption.
  std::string Spend(PodId pod);

 private:
  void Recount(const Object& budget);

  Snapshot& snapshot_;
  std::set<ObjectKey> touched_;
};

}  // namespace plimsoll
