#include <plimsoll/cluster/census/census.h>

namespace plimsoll {

const Domains& Census::DomainsOf(const DomainScope& scope) {
  const Domains*& known = domains_by_scope_[scope];
  if (known == nullptr) {
    Domains& domains = domains_.emplace_back(scope);
    for (const NodeId id : cluster_.nodes.ids()) {
      const Node& node = cluster_.nodes[id];
      if (!node.removed) domains.AddNode(cluster_.dictionary, id, node);
    }
    known = &domains;
  }
  return *known;
}

const Tally& Census::TallyOf(const PodQuery& query, const DomainScope& scope) {
  const Domains& domains = DomainsOf(scope);
  const Tally*& known = tallies_by_query_[{query, &domains}];
  if (known == nullptr) {
    AdmitNewCohorts();
    Tally& tally = tallies_.emplace_back(Entry{query, {domains, query.skips_terminating}}).tally;
    for (const CohortId cohort : index_.Find(query)) SetCounted(cohort, tally, true);
    known = &tally;
  }
  return *known;
}

void Census::SetCounted(CohortId cohort, Tally& tally, bool counted) {
  CohortState& state = cohorts_[cohort];
  if (counted) {
    state.tallies.push_back(&tally);
  } else {
    std::erase(state.tallies, &tally);
  }
  for (const PodId member : state.members) {
    const Pod& pod = cluster_.pods[member];
    if (pod.node) tally.Count(pod.node, pod.IsTerminating(), counted ? 1 : -1);
  }
}

void Census::AdmitNewCohorts() {
  while (cohorts_.size() < cluster_.dictionary.cohort_count()) {
    const CohortId cohort = cohorts_.Add({});
    for (auto& [query, tally] : tallies_) {
      if (index_.Describes(query, cohort)) SetCounted(cohort, tally, true);
    }
  }
}

void Census::RecountForNamespaces() {
  const auto selects_namespaces = [](const PodMatcher& matcher) {
    return static_cast<bool>(matcher.namespace_selector);
  };
  for (auto& [query, tally] : tallies_) {
    if (std::ranges::none_of(query.matchers, selects_namespaces)) continue;
    for (const CohortId cohort : cohorts_.ids()) {
      const bool was_counted = std::ranges::count(cohorts_[cohort].tallies, &tally) > 0;
      if (index_.Describes(query, cohort) != was_counted) SetCounted(cohort, tally, !was_counted);
    }
  }
}

void Census::AddNode(NodeId node) {
  for (Domains& domains : domains_)
    domains.AddNode(cluster_.dictionary, node, cluster_.nodes[node]);
}

void Census::RemoveNode(NodeId node) {
  for (Domains& domains : domains_) domains.RemoveNode(node);
}

void Census::Enrol(PodId pod) {
  const CohortId cohort = cluster_.pods[pod].cohort;
  if (!cohorts_.Has(cohort)) AdmitNewCohorts();
  PodList& members = cohorts_[cohort].members;
  place_among_members_.Reach(pod) = static_cast<std::uint32_t>(members.size());
  members.push_back(pod);
}

void Census::Withdraw(PodId pod) {
  PodList& members = cohorts_[cluster_.pods[pod].cohort].members;
  const std::uint32_t place = place_among_members_[pod];
  members[place] = members.back();
  place_among_members_[members[place]] = place;
  members.pop_back();
}

}  // namespace plimsoll
