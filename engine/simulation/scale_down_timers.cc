#include <fmt/format.h>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/scaledown/deletion.h>
#include <plimsoll/engine/scaledown/minimums.h>
#include <plimsoll/engine/scaledown/utilization.h>
#include <plimsoll/engine/simulation/scale_down_timers.h>

namespace plimsoll {

ScaleDownTimers::ScaleDownTimers(ControlPlane& plane, Drains& drains, EventLog& log)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      options_(plane.options().autoscaler.scale_down),
      drains_(drains),
      log_(log),
      inspector_(snapshot_.dictionary(), plane.options().autoscaler),
      group_cool_until_(snapshot_.cluster().groups.size(), kNoTime) {}

void ScaleDownTimers::CoolDown(NodeGroupId group, Time until) {
  Time& cool_until = options_.delay_type_local ? group_cool_until_[group] : cool_until_;
  cool_until = std::max(cool_until, until);
}

void ScaleDownTimers::Forget(NodeId node) {
  unneeded_since_.erase(node);
  unremovable_until_.erase(node);
}

// Returns how many unneeded nodes the loop looks for: a few more than the last one found.
std::size_t ScaleDownTimers::Shortlist(std::vector<NodeId>& candidates, Time now) {
  std::erase_if(candidates, [&](NodeId id) {
    const Node& node = snapshot_.node(id);
    const auto verdict = unremovable_until_.find(id);
    return HasTaint(snapshot_.dictionary()[node.taints], symbols::kToBeDeleted) ||
           now < group_cool_until_[node.group] ||
           (verdict != unremovable_until_.end() && now < verdict->second);
  });
  std::ranges::stable_partition(candidates,
                                [&](NodeId node) { return unneeded_since_.contains(node); });
  return unneeded_since_.size() +
         (2 * static_cast<std::size_t>(std::max(options_.max_parallelism, 0)));
}

void ScaleDownTimers::Remember(std::span<const NodeId> examined,
                               const std::vector<Unneeded>& unneeded, Time now) {
  std::map<NodeId, Time> since;
  for (const Unneeded& each : unneeded) {
    const auto known = unneeded_since_.find(each.node);
    since[each.node] = known != unneeded_since_.end() ? known->second : now;
    if (known != unneeded_since_.end() || !log_.is_heard()) continue;
    const Utilization use = UtilizationOf(snapshot_, each.node, options_, now);
    log_.Tell("Unneeded", snapshot_.cluster().NameOf(each.node),
              fmt::format("{:.0f}% of its {} is requested, and {}", 100 * use.share,
                          snapshot_.dictionary()[use.resource],
                          each.is_empty ? "no pod has to move" : "its pods fit elsewhere"));
  }
  unneeded_since_ = std::move(since);
  std::erase_if(unremovable_until_, [&](const auto& entry) { return entry.second <= now; });
  for (const NodeId node : examined) {
    if (!unneeded_since_.contains(node))
      unremovable_until_[node] = now + options_.unremovable_node_recheck_timeout;
  }
}

Time ScaleDownTimers::DueTimeOf(NodeId id, Time now) {
  const Node& node = snapshot_.node(id);
  const NodeGroup::Overrides& own = snapshot_.group(node.group).overrides;
  const Duration wait = inspector_.HealthOf(node, now) == NodeHealth::kUnready
                            ? own.unready_time.value_or(options_.unready_time)
                            : own.unneeded_time.value_or(options_.unneeded_time);
  const bool is_at_once =
      wait == Duration() && plane_.options().autoscaler.rules.removes_without_waiting;
  return std::max(cool_until_, unneeded_since_.at(id) + wait + Duration(is_at_once ? 0 : 1));
}

bool ScaleDownTimers::DeleteDue(const std::vector<Unneeded>& unneeded, Time now) {
  if (unneeded.empty()) return false;
  Minimums minimums(snapshot_, snapshot_.nodes(), plane_.options().autoscaler);
  int deletions = 0;
  int drains = 0;
  const auto count = [&](NodeId node, bool is_empty) {
    minimums.Spend(node);
    ++deletions;
    if (!is_empty) ++drains;
  };
  for (const auto& [node, is_empty] : drains_.ScaleDownsUnderWay()) count(node, is_empty);

  std::vector<NodeId> began;
  for (const Unneeded& each : unneeded) {
    if (const Time due = DueTimeOf(each.node, now); now < due) {
      WakeAt(due);
      continue;
    }
    const bool has_slot = deletions < options_.max_parallelism &&
                          (each.is_empty || drains < options_.max_drain_parallelism);
    if (!has_slot || !minimums.Allow(each.node)) continue;
    count(each.node, each.is_empty);
    log_.Mark("ScaleDown", snapshot_.cluster().NameOf(each.node),
              fmt::format("it is {}, and has been unneeded for {}",
                          each.is_empty ? "empty" : "underutilised",
                          FormatDuration(now - unneeded_since_.at(each.node))));
    drains_.ScaleDown(each.node, each.is_empty);
    began.push_back(each.node);
  }
  for (const NodeId node : began) {
    unneeded_since_.erase(node);
    CoolDown(snapshot_.node(node).group, now + options_.delay_after_delete);
  }
  return !began.empty();
}

void ScaleDownTimers::UpdateSoftTaints(Time now) {
  int changes_left = options_.max_bulk_soft_taint_count;
  if (changes_left <= 0) return;
  for (const bool adds : {false, true}) {
    for (const NodeId node : snapshot_.nodes().ToVector()) {
      const Taints& taints = snapshot_.dictionary()[snapshot_.node(node).taints];
      if (HasTaint(taints, kSoftTaint.key) == adds || unneeded_since_.contains(node) != adds ||
          HasTaint(taints, symbols::kToBeDeleted))
        continue;
      if (changes_left-- == 0) return WakeAt(now);
      adds ? AddTaint(snapshot_, node, kSoftTaint) : RemoveTaint(snapshot_, node, kSoftTaint.key);
    }
  }
}

bool ScaleDownTimers::RunOnce(Time now, Time last_change, bool may_delete) {
  wake_ = kNever;
  std::vector<NodeId> examined;
  std::size_t most = 0;
  const std::vector<Unneeded> unneeded =
      plane_.autoscaler().FindUnneeded(now, [&](std::vector<NodeId>& candidates) {
        most = Shortlist(candidates, now);
        examined = candidates;
        return most;
      });
  if (most > 0 && unneeded.size() == most) {  // It stopped early, and will get further next time.
    examined.clear();
    WakeAt(now);
  }
  Remember(examined, unneeded, now);
  const bool deletes = may_delete && DeleteDue(unneeded, now);
  UpdateSoftTaints(now);

  for (const Time until : group_cool_until_) {
    if (until > now) WakeAt(until);
  }
  // Without a change only age can turn a verdict, and that of a system pod takes longest.
  const Duration recheck = options_.unremovable_node_recheck_timeout;
  const Time settled = last_change + options_.blocking_system_pod_timeout + recheck;
  for (const auto& [node, until] : unremovable_until_) {
    if (until <= settled + recheck) WakeAt(until);
  }
  return deletes;
}

}  // namespace plimsoll
