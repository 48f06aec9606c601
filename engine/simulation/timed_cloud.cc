#include <cmath>

#include <fmt/format.h>

#include <plimsoll/cluster/prices.h>
#include <plimsoll/engine/simulation/timed_cloud.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {

TimedCloud::TimedCloud(ControlPlane& plane, const Scenario& scenario, EventLog& log)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      startup_(scenario.node_startup),
      log_(log),
      random_(~plane.options().seed),
      inspector_(snapshot_.dictionary(), plane.options().autoscaler),
      groups_(snapshot_.cluster().groups.size()) {
  for (const Scenario::Interruptions& each : scenario.interruptions) {
    const NodeGroupId group =
        WithinField("spec.interruptions", [&] { return FindGroup(snapshot_, each.node_group); });
    groups_[group].interruptions_per_month = each.per_node_month;
  }
  for (const NodeId id : snapshot_.nodes()) {
    const Node& node = snapshot_.node(id);
    if (!node.group) continue;
    ++groups_[node.group].members;
    DrawLifetime(id);
    if (inspector_.HealthOf(node, plane.now()) == NodeHealth::kStarting) {
      starting_.Set(id, std::max(plane.now(), node.created + startup_));
    }
  }
}

// Interruptions have no memory, so lifetimes are exponential.
void TimedCloud::DrawLifetime(NodeId node) {
  const double rate = groups_[snapshot_.node(node).group].interruptions_per_month;
  if (rate == 0) return;
  const double hours = std::min(-std::log(random_.Fraction()) / rate * kHoursInMonth, 1e6);
  interruptions_.Set(node, plane_.now() + std::chrono::seconds(1 + std::llround(hours * 3600)));
}

void TimedCloud::OnNodeChange(NodeId id, const Node& before) {
  const Node& node = snapshot_.node(id);
  if (!node.group || node.removed == before.removed) return;
  groups_[node.group].members += node.removed ? -1 : +1;
  if (node.removed) {
    interruptions_.Set(id, kNever);
    starting_.Set(id, kNever);
  } else {
    DrawLifetime(id);
  }
}

int TimedCloud::Shortage(NodeGroupId group) const {
  return snapshot_.group(group).size - groups_[group].members -
         static_cast<int>(groups_[group].booting.size());
}

void TimedCloud::Reconcile(NodeGroupId id, Time now) {
  std::deque<Booting>& booting = groups_[id].booting;
  while (Shortage(id) < 0 && !booting.empty()) booting.pop_back();
  if (Shortage(id) <= 0) return;
  std::vector<Node> others;
  others.reserve(booting.size());
  for (const Booting& each : booting) others.push_back(each.node);
  for (const auto& machine : plane_.cloud().Launch(id, Shortage(id), others)) {
    booting.push_back({machine.node, now + startup_});
  }
}

void TimedCloud::RunOnce(Time now) {
  while (const std::optional<NodeId> node = interruptions_.TakeDue(now)) {
    ++groups_[snapshot_.node(*node).group].interruption_count;
    log_.Mark("Interrupted", snapshot_.cluster().NameOf(*node), "the cloud took it back");
    plane_.RemoveNode(*node, Ledger::kNodeReclaimed);
  }
  while (const std::optional<NodeId> node = starting_.TakeDue(now)) {
    plane_.FinishStarting(*node, inspector_);
  }

  std::vector<NodeId> joined;
  for (const NodeGroupId id : snapshot_.groups()) {
    Reconcile(id, now);
    for (std::deque<Booting>& booting = groups_[id].booting;
         !booting.empty() && booting.front().ready <= now; booting.pop_front()) {
      joined.push_back(plane_.cloud().Join(booting.front().node, now));
      if (!log_.is_heard()) continue;
      log_.Tell("NodeReady", snapshot_.cluster().NameOf(joined.back()),
                fmt::format("{} after {} launched it", FormatDuration(startup_),
                            snapshot_.group(id).name));
    }
  }
  if (!joined.empty()) plane_.Welcome(joined);
}

Time TimedCloud::NextWake() const {
  Time next = std::min(interruptions_.Next(), starting_.Next());
  for (const Group& group : groups_) {
    if (!group.booting.empty()) next = std::min(next, group.booting.front().ready);
  }
  return next;
}

}  // namespace plimsoll
