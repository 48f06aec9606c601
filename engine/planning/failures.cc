#include <set>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/planning/failures.h>
#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

std::vector<FailureDomain> DomainsByLabel(const Snapshot& snapshot, Symbol key) {
  std::map<std::string_view, FailureDomain> by_value;
  for (const NodeId node : snapshot.nodes()) {
    const Symbol value = LabelOf(snapshot.dictionary(), snapshot.node(node), key);
    if (!value) continue;
    FailureDomain& domain = by_value[snapshot.dictionary()[value]];
    domain.name = snapshot.dictionary()[value];
    domain.targets.nodes.push_back(node);
    domain.targets.selector.Require({key, Requirement::Operator::kIn, {value}});
  }
  std::vector<FailureDomain> domains;
  domains.reserve(by_value.size());
  for (auto& [value, domain] : by_value) domains.push_back(std::move(domain));
  return domains;
}

// No one label marks spot on every platform, so it is the groups that cannot boot.
std::vector<FailureDomain> SpotDomain(const Snapshot& snapshot) {
  FailureDomain spot{"spot", {.selector = Selector::Nothing()}};
  std::set<NodeGroupId> groups;
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (group.spot || (group.belief && IsSpot(snapshot.dictionary(), *group.belief))) {
      groups.insert(id);
    }
  }
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    if (!IsSpot(snapshot.cluster(), node)) {
      continue;
    }
    spot.targets.nodes.push_back(id);
    if (node.group) groups.insert(node.group);
  }
  if (spot.targets.nodes.empty()) return {};
  spot.sold_out.assign(groups.begin(), groups.end());
  return {spot};
}

std::vector<std::string> WaysToDivide(const Snapshot& snapshot) {
  std::set<std::string> ways = {"node", "zone", "spot"};
  for (const NodeId node : snapshot.nodes()) {
    for (const Label& label : snapshot.dictionary()[snapshot.node(node).labels]) {
      ways.emplace(snapshot.dictionary()[label.key]);
    }
  }
  return {ways.begin(), ways.end()};
}

void Inflict(Planner& planner, const FailureDomain& domain, Mishap mishap) {
  switch (mishap) {
    case Mishap::kFail:
      FailNodes(planner, domain.targets);
      for (const NodeGroupId group : domain.sold_out) planner.cloud().StockOut(group);
      break;
    case Mishap::kReclaim:
      for (const NodeId node : domain.targets.nodes) {
        planner.RemoveNode(node, Ledger::kNodeReclaimed);
      }
      break;
    case Mishap::kDrain:
      DrainNodes(planner, domain.targets.nodes);
      break;
  }
}

}  // namespace

std::vector<FailureDomain> FailureDomains(const Snapshot& snapshot, std::string_view by) {
  if (by == "node") return DomainsByLabel(snapshot, symbols::kNodeName);
  if (by == "spot") return SpotDomain(snapshot);
  const std::vector<Symbol> keys = by == "zone" ? std::vector{symbols::kZone, symbols::kBetaZone}
                                                : std::vector{snapshot.dictionary().Find(by)};
  for (const Symbol key : keys) {
    if (auto domains = DomainsByLabel(snapshot, key); !domains.empty()) return domains;
  }
  const std::string_view label = by == "zone" ? snapshot.dictionary()[symbols::kZone] : by;
  throw InputError(
      "--by", "no node has the label " + Quoted(label) + Suggestion(label, WaysToDivide(snapshot)));
}

// The ledger has all that it takes, so nothing here looks at the rest of the cluster.
Damage Strike(Planner& planner, const FailureDomain& domain, Mishap mishap) {
  Snapshot& snapshot = planner.snapshot();
  const Cluster& cluster = snapshot.cluster();
  const std::size_t first_new_node = cluster.nodes.size();
  Ledger& ledger = planner.ledger();
  ledger.placed.clear();
  ledger.evictions.clear();
  ledger.blockages.clear();
  Inflict(planner, domain, mishap);
  planner.SettlePods();  // Before the cloud has replaced any node.
  planner.Settle();

  Damage damage{.nodes_added = static_cast<int>(cluster.nodes.size() - first_new_node),
                .blockages = ledger.blockages};
  const std::set<PodId> placed(ledger.placed.begin(), ledger.placed.end());
  for (const Ledger::Eviction& eviction : ledger.evictions) {
    const Cohort& cohort = snapshot.cohort(eviction.pod);
    if (cohort.IsItsNodesOwn() || placed.contains(eviction.pod)) continue;
    const bool made_way = eviction.cause == Ledger::kPreempted;
    ++(made_way ? damage.preempted : damage.displaced);
    if (eviction.lost) {
      damage.lost.push_back(eviction.pod);
      continue;
    }
    Damage::OfWorkload& workload = damage.workloads[WorkloadNameOf(cluster, cohort)];
    ++workload.missing;
    if (!made_way) ++workload.displaced;
    workload.guarded |= mishap == Mishap::kDrain &&
                        !snapshot.census().BudgetsOf(snapshot.pod(eviction.pod).cohort).empty();
  }
  for (const PodId pod : placed) {
    const NodeId node = snapshot.pod(pod).node;
    const auto workload = damage.workloads.find(WorkloadNameOf(cluster, snapshot.cohort(pod)));
    if (!node || workload == damage.workloads.end() || workload->second.missing == 0) continue;
    --workload->second.missing;
    if (node.index() >= first_new_node) ++damage.waiting;
  }
  return damage;
}

}  // namespace plimsoll
