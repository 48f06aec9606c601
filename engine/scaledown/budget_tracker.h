#pragma once

#include <map>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The disruptions that each PodDisruptionBudget has left within one loop of the autoscaler: what
// its status allows, less what the loop has planned.
class BudgetTracker {
 public:
  explicit BudgetTracker(Snapshot& snapshot) : snapshot_(snapshot) {}

  const std::vector<ObjectKey>& Covering(PodId pod);
  // May be negative.
  int Left(const ObjectKey& budget) const;
  // Whether some budget covers more of these pods than it has left.
  bool WouldOverdraw(const PodList& pods);
  // Takes one from each budget of each pod. A trial takes it back.
  void Spend(const PodList& pods);

 private:
  Snapshot& snapshot_;
  absl::node_hash_map<CohortId, std::vector<ObjectKey>> covering_;
  std::map<ObjectKey, int> spent_;
};

}  // namespace plimsoll
