#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <plimsoll/engine/karpenter/disruption/drift.h>
#include <plimsoll/engine/karpenter/state/cluster_state.h>

namespace plimsoll::karpenter {

// One of the reasons in codes.h.
struct UnremovableCode {
  std::string_view code;
  PodId pod;  // None if it concerns the node.
};

// What disruption knows of one node before it asks where the node's pods would go.
struct Candidate {
  bool IsBlocked() const { return !node_reasons.empty() || !pod_reasons.empty(); }
  bool SuitsEmptiness() const { return !IsBlocked() && is_empty && is_consolidatable; }
  bool SuitsConsolidation() const { return !IsBlocked() && !is_empty && policy_reasons.empty(); }
  bool SuitsDrift() const {
    return drift && node_reasons.empty() && (pod_reasons.empty() || has_grace_period);
  }

  HostId host;
  const Pool* pool = nullptr;
  double price = 0;
  double cost = 1;  // The disruption cost: 1, plus the cost of evicting each pod that has to move.
  double rank = 0;  // The highest is tried first.
  bool has_movable_pods = false;
  bool is_empty = false;
  bool is_consolidatable = false;
  bool has_grace_period = false;
  std::optional<Drift> drift;

  // Each list is in the order of Karpenter's checks. The third holds back only consolidation.
  std::vector<UnremovableCode> node_reasons;
  std::vector<UnremovableCode> pod_reasons;
  std::vector<UnremovableCode> policy_reasons;
};

Candidate CandidateOf(const ClusterState& state, HostId host);

// The price of the host's offering, available or not. It is 0 if there is none.
double PriceOfHost(const ClusterState& state, HostId host);

}  // namespace plimsoll::karpenter
