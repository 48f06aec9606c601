#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <ranges>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/lottery.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/autoscaling/drainer.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>
#include <plimsoll/predicates/filter_status.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

// A budget often allows nothing because a pod that was evicted earlier has found no place. This
// names such a pod, and says why it does not fit the nearest of `new_nodes`. It is empty if there
// is no such pod.
std::string PendingPeerText(ControlPlane& plane, PodId blocked, const NodeSet& new_nodes) {
  Snapshot& snapshot = plane.snapshot();
  const std::span<const ObjectKey> own = snapshot.census().BudgetsOf(snapshot.pod(blocked).cohort);
  if (own.size() != 1) return "";
  const ObjectKey budget = own.front();
  for (const PodId pod : snapshot.pending_pods().ToVector()) {
    if (std::ranges::count(snapshot.census().BudgetsOf(snapshot.pod(pod).cohort), budget) == 0)
      continue;
    std::string text = ". Its pod " + snapshot.cluster().NameOf(pod) + " is pending";
    const PodFit& fit = plane.scheduler().FrameworkOf(pod).checker().FitOf(pod);
    const NodeId nearest =
        NearestNode(snapshot, fit, pod, new_nodes.Count() > 0 ? new_nodes : snapshot.nodes());
    if (!nearest) return text;
    const FilterStatus status = FilterStatusOn(snapshot, fit, pod, nearest);
    return status.empty() ? text : text + ": it " + FilterStatusText(snapshot, nearest, status);
  }
  return "";
}

}  // namespace

void Upgrader::Enqueue(NodeGroupId group) {
  if (snapshot_.group(group).type != NodeGroup::Type::kNodeGroup) {
    throw InputError(snapshot_.group(group).name + " is not a node group, so it has no upgrade");
  }
  state_->queue.push_back(group);
}

void Upgrader::BeginNext() {
  std::deque<NodeGroupId>& queue = state_->queue;
  const NodeGroupId first = queue.front();
  queue.pop_front();
  Begin(first);
  if (!state_->runs.back().strategy.takes_whole_pool) return;
  for (const NodeGroupId other : GroupsOfPool(snapshot_.cluster(), first)) {
    const auto queued = std::ranges::find(queue, other);
    if (other == first || queued == queue.end()) continue;
    queue.erase(queued);
    Begin(other);
  }
}

void Upgrader::Begin(NodeGroupId id) {
  const NodeGroup& group = snapshot_.group(id);
  Run& run = state_->runs.emplace_back(Run{
      .group = id, .began = plane_.now(), .min_size = group.min_size, .max_size = group.max_size});
  std::vector<NodeId> members = snapshot_.MembersOf(id);
  Lottery(plane_.components().run.seed).Arrange(members);
  for (const NodeId node : members) {
    run.waiting.push_back(snapshot_.node(node).name);
    ++run.zone_sizes[ZoneOfNode(run.waiting.back())];
  }
  const std::size_t zones = group.zones.empty() ? run.zone_sizes.size() : group.zones.size();
  const int count = static_cast<int>(members.size());
  run.strategy = UpgradeStrategyOf(plane_.components().platform, group, plane_.components().upgrade,
                                   count, count == 0 ? 0 : static_cast<int>(zones));
  run.row.set_node_group(group.name);
  run.row.set_node_count(count);
  run.row.set_max_surge(run.strategy.surge);
  run.row.set_max_unavailable(run.strategy.unavailable);
  plane_.log().MarkAlone("UpgradeBegan", group.name, "it has " + Counted(count, "old node"));
}

// Sets the group's size. `size` includes the surge nodes added so far. The surge shrinks once fewer
// old nodes are left than it has.
void Upgrader::Resize(Run& run, int size) {
  const int left = static_cast<int>(run.waiting.size() + run.draining.size());
  const int surge = run.strategy.surge;
  const int extra =
      run.is_shrinking ? left : std::min(surge, left) + std::max(0, surge - run.row.node_count());
  NodeGroup group = snapshot_.group(run.group);
  size += extra - std::exchange(run.extra, extra);
  if (group.size == size && group.min_size == size && group.max_size >= run.max_size + extra)
    return;
  CheckNodeLimit(snapshot_, size - group.size);
  group.size = group.min_size = size;
  group.max_size = std::max(size, run.max_size + extra);
  snapshot_.UpdateGroup(run.group, std::move(group));
}

void Upgrader::NotePeak(Run& run) {
  // This runs at every step, and a group's members are of few kinds, so it prices each kind once.
  std::map<std::tuple<LabelSetId, AmountsId, AmountsId>, Price> prices;
  Price cost;
  for (const NodeId id : snapshot_.MembersOf(run.group)) {
    const Node& node = snapshot_.node(id);
    const auto [known, is_new] = prices.try_emplace({node.labels, node.capacity, node.allocatable});
    if (is_new) known->second = PriceOf(snapshot_.cluster(), node, plane_.components().rates);
    cost += known->second;
  }
  run.row.set_peak_node_count(
      std::max(run.row.peak_node_count(), snapshot_.CountMembers(run.group)));
  run.row.set_peak_hourly_cost(std::max(run.row.peak_hourly_cost(), cost.hourly));
  if (cost.estimated) run.row.set_cost_estimated(true);
}

Symbol Upgrader::ZoneOfNode(Symbol name) const {
  const NodeId node = snapshot_.FindNode(name);
  return node ? ZoneOf(snapshot_.dictionary(), snapshot_.node(node)) : Symbol();
}

std::map<Symbol, int> Upgrader::SurplusOf(const Run& run) const {
  std::map<Symbol, int> surplus;
  for (const auto& [zone, size] : run.zone_sizes) surplus[zone] = -size;
  for (const NodeId node : snapshot_.MembersOf(run.group))
    ++surplus[ZoneOf(snapshot_.dictionary(), snapshot_.node(node))];
  for (const Symbol name : run.draining) --surplus[ZoneOfNode(name)];
  return surplus;
}

// Left to itself, the group would launch each node in its smallest zone, which may have no old node
// left. What this does not launch, the group does.
void Upgrader::LaunchReplacements(const Run& run) {
  GroupResizer& groups = plane_.groups();
  int shortage = groups.Shortage(run.group);
  if (shortage <= 0 || run.is_shrinking) return;
  std::map<Symbol, int> surplus = SurplusOf(run);
  for (const Cloud::Machine& machine : plane_.cloud().BootingIn(run.group))
    ++surplus[machine.offering.zone];
  std::map<Symbol, int> old_nodes;
  for (const Symbol name : run.waiting) ++old_nodes[ZoneOfNode(name)];
  while (shortage > 0) {
    std::erase_if(surplus, [&](const auto& zone) { return zone.second >= old_nodes[zone.first]; });
    if (surplus.empty()) return;
    const auto neediest =
        std::ranges::min_element(surplus, {}, [](const auto& zone) { return zone.second; });
    if (groups.LaunchIn(run.group, neediest->first, plane_.now())) {
      ++neediest->second;
      --shortage;
    } else {
      surplus.erase(neediest);
    }
  }
}

void Upgrader::StartDrains(Run& run) {
  const auto cordon = [&](Symbol name) {
    const NodeId node = snapshot_.FindNode(name);
    if (snapshot_.node(node).unschedulable) return;
    SetCordon(snapshot_, node, true);
    run.cordoned.push_back(name);
  };
  const int fewest = snapshot_.group(run.group).size - run.extra - run.strategy.unavailable;
  while (!run.waiting.empty() && std::ssize(run.draining) < run.strategy.at_once &&
         snapshot_.CountMembers(run.group) - std::ssize(run.draining) > fewest) {
    if (run.strategy.cordons_all) std::ranges::for_each(run.waiting, cordon);
    // The next node is from the zone that can best spare one.
    std::map<Symbol, int> surplus = SurplusOf(run);
    const Symbol name = std::ranges::max(run.waiting | std::views::reverse, {},
                                         [&](Symbol each) { return surplus[ZoneOfNode(each)]; });
    std::erase(run.waiting, name);
    run.draining.push_back(name);
    cordon(name);
    const DrainPolicy policy{.cause = EvictionCause::kDrained,
                             .removes_nodes = false,
                             .eviction_timeout = run.strategy.drain_timeout};
    plane_.drainer().Start({.nodes = {snapshot_.FindNode(name)}, .policy = policy},
                           [this, group = run.group, name] { EndDrain(group, name); });
    state_->has_new_drain = true;
  }
}

NodeSet Upgrader::NewNodesOf(const Run& run) const {
  NodeSet nodes;
  for (const NodeId node : snapshot_.MembersOf(run.group)) {
    if (!snapshot_.node(node).unschedulable &&
        std::ranges::count(run.waiting, snapshot_.node(node).name) == 0)
      nodes.Insert(node);
  }
  return nodes;
}

// A drain that has given up has just recorded the pods that it could not evict.
void Upgrader::EndDrain(NodeGroupId group, Symbol name) {
  const auto run = std::ranges::find(state_->runs, group, &Run::group);
  if (run == state_->runs.end() || std::erase(run->draining, name) == 0) return;
  const NodeId node = snapshot_.FindNode(name);
  std::vector<EventRecord::BlockedEviction>& blocked = plane_.record().blocked_evictions;
  const auto holds_node = [&](const EventRecord::BlockedEviction& each) {
    return node && each.node == node && snapshot_.pod(each.pod).node == node;
  };
  const Cluster& cluster = snapshot_.cluster();
  if (const auto first = std::ranges::find_if(blocked, holds_node);
      first != blocked.end() && !run->strategy.forces) {
    if (!run->row.failure().empty()) return;
    run->row.set_failure(fmt::format(
        "{} is not drained within {}, because {} cannot be evicted: {}{}", cluster.NameOf(node),
        FormatDuration(run->strategy.drain_timeout), cluster.NameOf(first->pod), first->reason,
        PendingPeerText(plane_, first->pod, NewNodesOf(*run))));
    return;
  }
  for (const EventRecord::BlockedEviction& each : blocked) {
    if (!holds_node(each)) continue;
    if (run->row.forced_pods().empty()) run->row.set_forced_despite(each.reason);
    run->row.add_forced_pods(cluster.NameOf(each.pod));
  }
  std::erase_if(blocked, holds_node);
  run->drained.push_back(name);
}

// A group with fewer nodes than its surge has too many at the end. It loses the emptiest nodes of
// the zones that have grown most.
void Upgrader::ChooseSurplus(Run& run) {
  std::vector<NodeId> members = snapshot_.MembersOf(run.group);
  std::ranges::stable_sort(members, {},
                           [&](NodeId node) { return snapshot_.columns().Requested(node, kCpu); });
  std::map<Symbol, int> surplus = SurplusOf(run);
  const auto surplus_of = [&](NodeId node) -> int& {
    return surplus[ZoneOf(snapshot_.dictionary(), snapshot_.node(node))];
  };
  while (std::ssize(run.waiting) < run.extra && !members.empty()) {
    const auto chosen = std::ranges::max_element(members, {}, surplus_of);
    --surplus_of(*chosen);
    run.waiting.push_back(snapshot_.node(*chosen).name);
    members.erase(chosen);
  }
  run.is_shrinking = true;
}

bool Upgrader::Advance(Run& run) {
  NotePeak(run);
  // A node that is gone for another reason needs no upgrade either.
  std::size_t gone =
      std::erase_if(run.waiting, [&](Symbol name) { return !snapshot_.FindNode(name); });
  const int size = snapshot_.group(run.group).size;
  for (const Symbol name : std::exchange(run.drained, {})) {
    const NodeId node = snapshot_.FindNode(name);
    if (node && !plane_.cloud().CanTerminate(node)) {
      run.row.set_failure(snapshot_.cluster().NameOf(node) +
                          " cannot be removed during its outage");
      continue;
    }
    ++gone;
    if (!node) continue;
    plane_.log().Tell("NodeRemoved", snapshot_.cluster().NameOf(node),
                      "its group is being upgraded");
    plane_.node_lifecycle().Remove(node, EvictionCause::kDrained);
  }
  if (!run.is_shrinking)
    run.row.set_replaced_node_count(run.row.replaced_node_count() + static_cast<int>(gone));
  Resize(run, size);
  run.members_seen = snapshot_.CountMembers(run.group);

  GroupResizer& groups = plane_.groups();
  if (run.row.failure().empty() && groups.Shortage(run.group) > 0 &&
      (!groups.ExpectedOf(run.group) || !groups.CanBoot(run.group))) {
    run.row.set_failure(run.row.node_group() + " cannot boot a node");
  }
  if (!run.row.failure().empty()) return run.draining.empty();
  LaunchReplacements(run);
  if (run.waiting.empty() && run.draining.empty()) {
    if (snapshot_.CountMembers(run.group) < snapshot_.group(run.group).size) return false;
    if (run.extra == 0) return true;
    ChooseSurplus(run);
  }
  StartDrains(run);
  return false;
}

results::Upgrade Upgrader::RowOf(const Run& run) const {
  results::Upgrade row = run.row;
  row.set_seconds(SecondsOf(plane_.now() - run.began));
  return row;
}

// After a failure, the surge nodes that have booted stay until the autoscaler removes them.
void Upgrader::Release(Run& run) {
  for (const Symbol name : std::exchange(run.cordoned, {})) {
    if (const NodeId node = snapshot_.FindNode(name)) SetCordon(snapshot_, node, false);
  }
  NodeGroup group = snapshot_.group(run.group);
  group.min_size = run.min_size;
  group.max_size = run.max_size;
  group.size =
      std::max(group.size - std::exchange(run.extra, 0), snapshot_.CountMembers(run.group));
  snapshot_.UpdateGroup(run.group, std::move(group));
}

void Upgrader::End(Run& run) {
  Release(run);
  const std::string& name = run.row.node_group();
  const std::string& failure = run.row.failure();
  run.row.set_finished(failure.empty());
  plane_.log().MarkAlone("UpgradeEnded", name, failure.empty() ? "every node is new" : failure);
  state_->ended.push_back(RowOf(run));
  if (!run.row.forced_pods().empty()) {
    snapshot_.notes().Warn(fmt::format("The upgrade of {} forces out {}, although {}.", name,
                                       Counted(run.row.forced_pods_size(), "pod"),
                                       run.row.forced_despite()));
  }
  if (failure.empty()) return;
  snapshot_.notes().Warn(fmt::format("The upgrade of {} fails: {}.", name, failure));
  StopOtherZones(run);
}

// The platform upgrades a pool in one operation, which ends at the first zone that fails.
void Upgrader::StopOtherZones(const Run& failed) {
  const std::string why = "it stops when that of " + failed.row.node_group() + " fails";
  for (const NodeGroupId other : GroupsOfPool(snapshot_.cluster(), failed.group)) {
    if (other == failed.group) continue;
    const auto run = std::ranges::find(state_->runs, other, &Run::group);
    if (run != state_->runs.end()) {
      if (run->row.failure().empty()) run->row.set_failure(why);
    } else if (std::erase(state_->queue, other) > 0) {
      state_->ended.emplace_back(RowOfQueued(other)).set_failure(why);
    }
  }
}

void Upgrader::RunOnce() {
  state_->has_new_drain = false;
  while (IsBusy()) {
    if (state_->runs.empty()) BeginNext();
    std::vector<Run>& runs = state_->runs;
    auto ended = runs.begin();
    while (ended != runs.end() && !Advance(*ended)) ++ended;
    if (ended == runs.end()) return;
    End(*ended);
    runs.erase(ended);
  }
}

Time Upgrader::NextWake() const {
  const bool has_new_node = std::ranges::any_of(state_->runs, [&](const Run& run) {
    return snapshot_.CountMembers(run.group) != run.members_seen;
  });
  return state_->has_new_drain || has_new_node ? plane_.now() : kNever;
}

void Upgrader::Interrupt() {
  for (Run& run : state_->runs) {
    Release(run);
    snapshot_.notes().Warn("The upgrade of " + run.row.node_group() +
                           " is not over when the simulation ends.");
  }
}

results::Upgrade Upgrader::RowOfQueued(NodeGroupId group) const {
  results::Upgrade row;
  row.set_node_group(snapshot_.group(group).name);
  row.set_node_count(snapshot_.CountMembers(group));
  return row;
}

std::vector<results::Upgrade> Upgrader::Report() const {
  std::vector<results::Upgrade> rows = state_->ended;
  for (const Run& run : state_->runs) rows.push_back(RowOf(run));
  for (const NodeGroupId group : state_->queue) rows.push_back(RowOfQueued(group));
  return rows;
}

}  // namespace plimsoll
