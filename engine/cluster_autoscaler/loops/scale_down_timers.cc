#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/engine/cluster_autoscaler/loops/scale_down_timers.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/deletion.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/minimums.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/utilization.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>

// Follows cluster-autoscaler/core/scaledown/unneeded/nodes.go and
// cluster-autoscaler/core/scaledown/unremovable/nodes.go.
namespace plimsoll {

ScaleDownTimers::ScaleDownTimers(StaticAutoscaler& autoscaler, EventLog& log)
    : autoscaler_(autoscaler),
      snapshot_(autoscaler.snapshot()),
      options_(autoscaler.options().scale_down),
      log_(log),
      inspector_(snapshot_.dictionary(), autoscaler.options().node_health),
      group_cool_until_(snapshot_.cluster().groups.size(), kNoTime) {
  for (const NodeId node : snapshot_.nodes()) {
    if (IsBeingDrained(snapshot_.dictionary(), snapshot_.node(node))) deleting_[node] = false;
  }
}

void ScaleDownTimers::CoolDown(NodeGroupId group, Time until) {
  Time& cool_until = options_.delay_type_local ? group_cool_until_[group] : cool_until_;
  cool_until = std::max(cool_until, until);
}

void ScaleDownTimers::CatchUp(Time first_skipped, Time now) {
  const Duration interval = autoscaler_.options().scan_interval;
  const Duration recheck = options_.unremovable_node_recheck_timeout;
  const Duration period = std::max(interval, NextTick({}, interval, Time(recheck)) - Time());
  for (auto& [node, until] : unremovable_until_) {
    const Time renewed = NextTick(first_skipped, interval, until);
    if (renewed < now) until = NextTick(renewed, period, now) - period + recheck;
  }
}

void ScaleDownTimers::Forget(NodeId node) {
  unneeded_since_.erase(node);
  unremovable_until_.erase(node);
  deleting_.erase(node);
}

// Drops the candidates that this loop skips, and puts those already unneeded first. Returns how
// many unneeded nodes to look for, which is a few more than the last loop found.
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
    if (known != unneeded_since_.end() || !log_.has_sink()) continue;
    const Utilization use = UtilizationOf(snapshot_, each.node, options_, {now});
    log_.Tell("Unneeded", snapshot_.cluster().NameOf(each.node),
              fmt::format("{:.0f}% of its {} is requested, and {}", 100 * use.share,
                          WhatIsMeasured(snapshot_.dictionary(), use),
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
  const Duration wait = inspector_.HealthOf(node, {now}) == NodeHealth::kUnready
                            ? own.unready_time.value_or(options_.unready_time)
                            : own.unneeded_time.value_or(options_.unneeded_time);
  const bool is_at_once = wait == Duration() && autoscaler_.options().rules.removes_without_waiting;
  return std::max(cool_until_, unneeded_since_.at(id) + wait + Duration(is_at_once ? 0 : 1));
}

std::vector<Disruption> ScaleDownTimers::DeleteDue(const std::vector<Unneeded>& unneeded,
                                                   Time now) {
  if (unneeded.empty()) return {};
  Minimums minimums(snapshot_, snapshot_.nodes(), autoscaler_.options());
  int deletions = 0;
  int drains = 0;
  const auto count = [&](bool is_empty) {
    ++deletions;
    if (!is_empty) ++drains;
  };
  // A failed drain removes its taint, and the node then no longer counts as being deleted.
  std::erase_if(deleting_, [&](const auto& entry) {
    return !IsBeingDrained(snapshot_.dictionary(), snapshot_.node(entry.first));
  });
  for (const auto& [node, is_empty] : deleting_) {
    count(is_empty);
    if (autoscaler_.options().rules.minimums_count_deleted_nodes) {
      minimums.SpendInGroup(node);
    } else {
      minimums.Spend(node);
    }
  }

  std::vector<Disruption> began;
  for (const Unneeded& each : unneeded) {
    if (const Time due = DueTimeOf(each.node, now); now < due) {
      WakeAt(due);
      continue;
    }
    const bool has_slot = deletions < options_.max_parallelism &&
                          (each.is_empty || drains < options_.max_drain_parallelism);
    if (each.waits || !has_slot || !minimums.Allow(each.node)) continue;
    count(each.is_empty);
    minimums.Spend(each.node);
    std::string reason = fmt::format("it is {}, and has been unneeded for {}",
                                     each.is_empty ? "empty" : "underutilised",
                                     FormatDuration(now - unneeded_since_.at(each.node)));
    began.push_back(DeletionOf(each.node, std::move(reason), autoscaler_.options()));
    deleting_[each.node] = each.is_empty;
  }
  for (const Disruption& deletion : began) {
    const NodeId node = deletion.nodes.front();
    unneeded_since_.erase(node);
    CoolDown(snapshot_.node(node).group, now + options_.delay_after_delete);
  }
  return began;
}

void ScaleDownTimers::SoftTaint(const std::vector<Disruption>& deletions, Time now) {
  if (options_.max_bulk_soft_taint_count <= 0) return;
  NodeSet unneeded;
  for (const auto& [node, since] : unneeded_since_) unneeded.Insert(node);
  NodeSet deleting;
  for (const Disruption& deletion : deletions) deleting.Insert(deletion.nodes.front());
  if (!UpdateSoftTaints(snapshot_, unneeded, deleting, options_.max_bulk_soft_taint_count))
    WakeAt(now);
}

std::vector<Disruption> ScaleDownTimers::RunOnce(Time now, Time last_change, bool may_delete) {
  wake_ = kNever;
  std::vector<NodeId> examined;
  std::size_t most = 0;
  const std::vector<Unneeded> unneeded =
      autoscaler_.FindUnneeded({now}, [&](std::vector<NodeId>& candidates) {
        most = std::min(Shortlist(candidates, now), MostUnneeded(autoscaler_.options()));
        examined = candidates;
        return most;
      });
  if (most > 0 && unneeded.size() == most) {  // The search stopped early. The next loop goes on.
    examined.clear();
    WakeAt(now);
  }
  Remember(examined, unneeded, now);
  std::vector<Disruption> deletions;
  if (may_delete) deletions = DeleteDue(unneeded, now);
  SoftTaint(deletions, now);

  for (const Time until : group_cool_until_) {
    if (until > now) WakeAt(until);
  }
  // With no change to the cluster, only time can make a node removable. The longest such wait is
  // the timeout for system pods, so later rechecks need no loop.
  const Duration recheck = options_.unremovable_node_recheck_timeout;
  const Time settled = last_change + options_.blocking_system_pod_timeout + recheck;
  for (const auto& [node, until] : unremovable_until_) {
    if (until <= settled + recheck) WakeAt(until);
  }
  return deletions;
}

}  // namespace plimsoll
