#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/autoscaler_rules.h>

namespace plimsoll {

struct EquivalenceKey {
  Symbol namespace_name;
  Symbol controller;
  LabelSetId labels;
  ShapeId shape;
  SpecDigest digest;
  auto Fields() const { return std::tie(namespace_name, controller, labels, shape, digest); }
};

// The autoscaler's idea of interchangeable pods: one controller, equal labels and equal specs. It
// judges such a group by its first pod. Groups are numbered from 0 as they are founded.
class EquivalenceIndex {
 public:
  EquivalenceIndex(const Snapshot& snapshot, const AutoscalerRules& rules)
      : snapshot_(snapshot), ignores_env_(rules.equivalence_ignores_env) {}

  // The group that would take the pod, if one has been founded.
  std::optional<std::size_t> Find(PodId pod);
  // Founds a group for a pod that has none.
  std::size_t Found(PodId pod);

 private:
  EquivalenceKey KeyOf(PodId pod) const;

  const Snapshot& snapshot_;
  bool ignores_env_;
  std::size_t group_count_ = 0;
  absl::flat_hash_map<EquivalenceKey, std::size_t> open_groups_;
  absl::flat_hash_map<Symbol, int> groups_by_controller_;
  // A cohort's pods are nearly always equivalent, so its last hit answers most look-ups.
  struct LastFound {
    SpecDigest digest;
    std::optional<std::size_t> group;
  };
  IdVector<CohortId, LastFound> last_found_;
};

// In order of each group's first pod.
std::vector<PodList> EquivalenceGroups(const Snapshot& snapshot, const PodList& pods,
                                       const AutoscalerRules& rules);

}  // namespace plimsoll
