#pragma once

#include <map>
#include <vector>

#include <absl/container/node_hash_map.h>

#include <plimsoll/engine/karpenter/state/cluster_state.h>

namespace plimsoll::karpenter {

// How many pods of one topology rule each domain has.
struct DomainCounts {
  struct Domain {
    bool IsKnown() const { return is_of_pool || nodes > 0 || pods > 0; }

    Symbol value;
    int pods = 0;
    int nodes = 0;
    bool is_of_pool = false;
  };

  // Adds the domain if it is new.
  Domain& operator[](Symbol value);

  std::vector<Domain> domains;
  IdVector<HostId, int> per_host;  // In place of `domains`, for kubernetes.io/hostname.
  int total = 0;
};

// Counts the bound pods for each topology rule, once for all the passes over one ClusterState.
class DomainCounter {
 public:
  // `state` must outlive this object.
  explicit DomainCounter(const ClusterState& state);

  const ClusterState& state() const { return state_; }

  const DomainCounts& CountsOf(RuleId rule);
  // The inverse rules of the bound pods that match the cohort.
  const std::vector<RuleId>& InverseRulesFor(CohortId cohort);

  // Add a bound pod, or an existing node, to counts for the rule. With a `sign` of -1 they take it
  // out.
  void CountPod(const TopologyRule& rule, PodId pod, int sign, DomainCounts& counts) const;
  void CountNode(const TopologyRule& rule, HostId host, int sign, DomainCounts& counts) const;

  // Whether the rule counts pods on a host with these requirements and taints.
  bool Passes(const TopologyRule& rule, HostId host, RequirementsId requirements,
              TaintsId taints) const;

 private:
  bool PassesAsItIs(const TopologyRule& rule, HostId host) const;
  const DomainCounts& EmptyDomainsOf(TopologyRule rule);

  const ClusterState& state_;
  Context& context_;
  absl::node_hash_map<RuleId, DomainCounts> counts_;
  absl::node_hash_map<TopologyRule, DomainCounts> empty_domains_;
  // By the shared form of each inverse rule: the cohorts with bound pods that have it.
  std::map<RuleId, std::vector<CohortId>> owners_;
  std::vector<RuleId> inverse_rules_;
  absl::node_hash_map<CohortId, std::vector<RuleId>> inverse_rules_for_;
};

}  // namespace plimsoll::karpenter
