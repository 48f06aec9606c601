#include <algorithm>
#include <iterator>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/provisioning/domain_counts.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/topology.go and topologynodefilter.go.
namespace plimsoll::karpenter {

DomainCounts::Domain& DomainCounts::operator[](Symbol value) {
  const auto found = std::ranges::find(domains, value, &Domain::value);
  return found != domains.end() ? *found : domains.emplace_back(Domain{value});
}

DomainCounter::DomainCounter(const ClusterState& state) : state_(state), context_(state.context()) {
  const Snapshot& snapshot = context_.snapshot;
  const auto is_bound = [&](PodId pod) { return static_cast<bool>(snapshot.pod(pod).node); };
  for (const CohortId cohort : context_.dictionary.cohorts()) {
    if (context_.dictionary.ShapeOf(cohort).terms.empty() ||
        std::ranges::none_of(snapshot.census().MembersOf(cohort), is_bound))
      continue;
    for (const RuleId rule : context_.pods.RulesOf(cohort).inverse_rules) {
      std::vector<CohortId>& owners = owners_[context_.pods.SharedFormOf(rule)];
      if (owners.empty()) inverse_rules_.push_back(rule);
      if (owners.empty() || owners.back() != cohort) owners.push_back(cohort);
    }
  }
}

const std::vector<RuleId>& DomainCounter::InverseRulesFor(CohortId cohort) {
  const auto [entry, is_new] = inverse_rules_for_.try_emplace(cohort);
  if (is_new) {
    std::ranges::copy_if(inverse_rules_, std::back_inserter(entry->second), [&](RuleId rule) {
      return Matches(context_.snapshot.cluster(), context_.pods[rule].pods,
                     context_.dictionary[cohort]);
    });
  }
  return entry->second;
}

bool DomainCounter::Passes(const TopologyRule& rule, HostId host, RequirementsId requirements,
                           TaintsId taints) const {
  RequirementTable& table = context_.table;
  const auto admits = [&](RequirementsId term) {
    return table.Admits(
        NamesHostname(table, term) ? state_.WithHostname(requirements, host) : requirements, term,
        Unset::kIsMissing);
  };
  return (!rule.honors_affinity || std::ranges::any_of(rule.filter, admits)) &&
         (!rule.honors_taints ||
          ToleratesAll(context_.dictionary[rule.tolerations], context_.dictionary[taints]));
}

bool DomainCounter::PassesAsItIs(const TopologyRule& rule, HostId host) const {
  const Node& node = context_.snapshot.node(state_[host].node);
  return Passes(rule, host, context_.table.Of(node.labels), node.taints);
}

void DomainCounter::CountPod(const TopologyRule& rule, PodId id, int sign,
                             DomainCounts& counts) const {
  const Pod& pod = context_.snapshot.pod(id);
  if (!pod.node || (pod.IsTerminating() && rule.type != TopologyRule::Type::kInverse)) return;
  const HostId host = state_.HostOf(pod.node);
  if (!PassesAsItIs(rule, host)) return;
  if (rule.key == symbols::kHostname) {
    counts.per_host.Reach(host) += sign;
    counts.total += sign;
  } else if (const Symbol value =
                 LabelOf(context_.dictionary, context_.snapshot.node(pod.node), rule.key)) {
    counts[value].pods += sign;
  }
}

void DomainCounter::CountNode(const TopologyRule& rule, HostId id, int sign,
                              DomainCounts& counts) const {
  const Host& host = state_[id];
  if (rule.key == symbols::kHostname || rule.type == TopologyRule::Type::kInverse || !host.node ||
      host.is_deleting)
    return;
  const Symbol value = LabelOf(context_.dictionary, context_.snapshot.node(host.node), rule.key);
  if (value && PassesAsItIs(rule, id)) counts[value].nodes += sign;
}

// The domains of the nodes and pools, which are the same whichever pods the rule counts.
const DomainCounts& DomainCounter::EmptyDomainsOf(TopologyRule rule) {
  rule.pods = {};
  const auto [entry, is_new] = empty_domains_.try_emplace(rule);
  DomainCounts& counts = entry->second;
  if (!is_new) return counts;

  for (const HostId host : state_.hosts().ids()) CountNode(rule, host, +1, counts);
  const bool ignores_taints = rule.type == TopologyRule::Type::kSpread && !rule.honors_taints;
  for (const Pool& pool : state_.pools().all) {
    if (!pool.IsUsable() ||
        !(ignores_taints || ToleratesAll(context_.dictionary[rule.tolerations],
                                         context_.dictionary[pool.spec.taints])))
      continue;
    for (const Symbol value : pool.DomainsOf(rule.key, context_.table))
      counts[value].is_of_pool = true;
  }
  return counts;
}

const DomainCounts& DomainCounter::CountsOf(RuleId id) {
  const auto [entry, is_new] = counts_.try_emplace(id);
  DomainCounts& counts = entry->second;
  if (!is_new) return counts;

  const TopologyRule& rule = context_.pods[id];
  if (rule.key != symbols::kHostname) counts = EmptyDomainsOf(rule);
  Census& census = context_.snapshot.census();
  const bool is_inverse = rule.type == TopologyRule::Type::kInverse;
  for (const CohortId cohort : is_inverse ? owners_[context_.pods.SharedFormOf(id)]
                                          : census.Find({.matchers = {rule.pods}})) {
    for (const PodId pod : census.MembersOf(cohort)) CountPod(rule, pod, +1, counts);
  }
  return counts;
}

}  // namespace plimsoll::karpenter
