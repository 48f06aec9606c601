#include <fmt/core.h>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/simulation/script.h>
#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

// How long the pod stays on a node that is unreachable; absent if for good.
std::optional<Duration> PatienceOf(const Dictionary& dictionary, const Cohort& cohort) {
  if (cohort.IsItsNodesOwn()) return Duration();  // They come back with the node.
  const kube::PodSpec spec = Unpack(dictionary, cohort.key.spec);
  for (const kube::Toleration& each : spec.tolerations()) {
    if (!each.key().empty() && each.key() != dictionary[symbols::kUnreachable]) continue;
    if (!each.effect().empty() && each.effect() != "NoExecute") continue;
    if (!each.has_toleration_seconds()) return std::nullopt;
    return std::chrono::seconds(
        std::clamp<std::int64_t>(each.toleration_seconds(), 0, 1'000'000'000));
  }
  return Duration();
}

}  // namespace

Script::Script(ControlPlane& plane, const Scenario& scenario, Kubelets& kubelets, Drains& drains,
               EventLog& log, std::function<void()> on_change)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      kubelets_(kubelets),
      drains_(drains),
      log_(log),
      on_change_(std::move(on_change)) {
  for (const Scenario::Event& event : scenario.events) {
    cues_.emplace(plane.now() + event.at, [this, &event] { Begin(event); });
  }
}

void Script::Begin(const Scenario::Event& event) {
  const Change& change = event.change.change;
  // As in a plan, a change to nodes also hits the pods of the changes before it.
  if (change.type >= Change::Type::kDrain) plane_.SettlePods();
  log_.Mark("Change", Spelling(change), "the scenario says so");
  length_ = event.length;
  AtEnd([this, &change] { log_.Mark("ChangeEnded", Spelling(change), "the scenario says so"); });
  MakeChange(event.change, plane_, *this);
}

void Script::AtEnd(std::function<void()> undo) {
  if (length_) cues_.emplace(plane_.now() + *length_, std::move(undo));
}

void Script::AtEnd(const std::vector<NodeId>& nodes, std::function<void(NodeId)> undo) {
  std::vector<Symbol> names;  // An id may be another node's by then.
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(snapshot_.node(node).name);
  AtEnd([this, names = std::move(names), undo = std::move(undo)] {
    for (const Symbol name : names) {
      if (const NodeId node = snapshot_.FindNode(name)) undo(node);
    }
  });
}

NodeTargets Script::Find(std::string_view nodes) {
  NodeTargets targets = FindNodesIfAny(snapshot_, nodes);
  if (targets.nodes.empty())
    snapshot_.notes().Warn(fmt::format("When an event names {}, there is no such node.", nodes));
  return targets;
}

void Script::Drain(const std::vector<NodeId>& nodes) {
  drains_.DrainInTurn(nodes, /*then_removes=*/false);
  AtEnd(nodes, [this](NodeId node) { drains_.CallOff(node); });
}

void Script::StockOut(NodeGroupId group) {
  plane_.cloud().StockOut(group);
  AtEnd([this, group] { plane_.cloud().Restock(group); });
}

void Script::DeleteGroup(NodeGroupId id) {
  const std::vector<NodeId> members = snapshot_.MembersOf(id);
  NodeGroup group = snapshot_.group(id);
  group.min_size = group.max_size = 0;
  group.max_is_assumed = false;
  group.size = static_cast<int>(members.size());
  snapshot_.UpdateGroup(id, std::move(group));
  drains_.DrainInTurn(members, /*then_removes=*/true);
}

void Script::Fail(const NodeTargets& targets) {
  const Time noticed = plane_.now() + plane_.options().timers.node_monitor_grace_period;
  for (const NodeId node : targets.nodes) {
    if (outages_.try_emplace(node, Outage{snapshot_.node(node)}).first->second.causes++ > 0)
      continue;
    MakeUnreachable(snapshot_, node, plane_.now());
    for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
      kubelets_.Freeze(pod);
      if (const auto patience = PatienceOf(snapshot_.dictionary(), snapshot_.cohort(pod)))
        evictions_.Set(pod, noticed + *patience);
    }
  }
  plane_.cloud().Bar(targets.selector);
  AtEnd(targets.nodes, [this](NodeId node) { Recover(node); });
  AtEnd([this, selector = targets.selector] { plane_.cloud().Unbar(selector); });
}

void Script::Recover(NodeId id) {
  if (--outages_.at(id).causes > 0) return;
  RemoveTaint(snapshot_, id, symbols::kUnreachable);
  Node node = snapshot_.node(id);
  node.allocatable = outages_.extract(id).mapped().healthy.allocatable;
  node.conditions = ReadyConditions(snapshot_.dictionary(), true, plane_.now());
  snapshot_.UpdateNode(id, node);
  for (const PodId pod : snapshot_.PodsOn(id)) {
    evictions_.Set(pod, kNever);
    kubelets_.Restart(pod);
  }
  plane_.controllers().NoteNode(id);
}

void Script::OnPodChange(PodId id, const Pod& /*before*/) {
  if (!outages_.empty() && !snapshot_.pod(id).node) evictions_.Set(id, kNever);
}

void Script::OnNodeChange(NodeId id, const Node& /*before*/) {
  if (snapshot_.node(id).removed) outages_.erase(id);
}

void Script::RunOnce(Time now) {
  while (!cues_.empty() && cues_.begin()->first <= now) {
    cues_.extract(cues_.begin()).mapped()();
    on_change_();
  }
  while (const std::optional<PodId> pod = evictions_.TakeDue(now)) {
    plane_.controllers().Evict(*pod, Ledger::kNodeFailed);
    plane_.controllers().control().Remove(*pod);
  }
}

Time Script::NextWake() const {
  return std::min(evictions_.Next(), cues_.empty() ? kNever : cues_.begin()->first);
}

}  // namespace plimsoll
