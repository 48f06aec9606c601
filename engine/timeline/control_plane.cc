#include <algorithm>

#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

ControlPlane::ControlPlane(Snapshot& snapshot, Scheduler& scheduler, Autoscaler& autoscaler,
                           SimulatedCloud& cloud, const Options& options, Time now,
                           const AdmissionRegistry& admission)
    : snapshot_(snapshot),
      scheduler_(scheduler),
      autoscaler_(autoscaler),
      cloud_(cloud),
      options_(options),
      ledger_{.peak_node_count = snapshot.nodes().Count()},
      controllers_(snapshot, options.admission, ledger_, now, admission),
      // The autoscaler has been running, and so remembers members that a change then takes away.
      first_templates_(autoscaler.Observe(after_all_waits())) {
  for (const NodeGroupId group : snapshot.groups()) {
    if (const auto& made = first_templates_[group]) cloud.Expect(group, made->node);
  }
}

void ControlPlane::RemoveNode(NodeId node, std::string_view cause) {
  controllers_.EvictAllFrom(node, cause);
  controllers_.NoteNode(node);
  if (const NodeGroupId id = snapshot_.node(node).group) {
    const NodeGroup& group = snapshot_.group(id);
    // The cloud replaces a node that takes the group below its minimum.
    if (group.size != group.min_size || group.deleted) snapshot_.Resize(id, group.size - 1);
  }
  snapshot_.RemoveNode(node);
  ledger_.removed_nodes.push_back(node);
}

void ControlPlane::FinishStarting(NodeId id, NodeInspector& inspector) {
  Dictionary& dictionary = snapshot_.dictionary();
  Node node = snapshot_.node(id);
  node.conditions = ReadyConditions(dictionary, true, now());
  node.taints = inspector.LastingTaints(node.taints);
  if (GpuTypeOf(dictionary, node.labels) && AmountOf(dictionary[node.allocatable], kGpu) == 0 &&
      first_templates_[node.group]) {
    node.capacity = cloud_.ExpectedOf(node.group).capacity;
    node.allocatable = cloud_.ExpectedOf(node.group).allocatable;
  }
  snapshot_.UpdateNode(id, node);
  controllers_.NoteNode(id);
  snapshot_.notes().Assume("Nodes that are still starting are taken to become ready.");
}

Scheduler::Hooks ControlPlane::SchedulerHooks() {
  return {.before_preempting = [this] { controllers_.control().budgets().Update(); },
          .evict = [this](PodId victim) { controllers_.Evict(victim, Ledger::kPreempted); },
          .on_bind =
              [this](PodId pod) {
                ThrowIfStopped(options_.stop);
                controllers_.NoteBinding(pod);
                if (!snapshot_.pod(pod).pinned_node) ++movable_pods_placed_;
              }};
}

void ControlPlane::SettlePods() {
  // It ends: a rollout has only so many steps, and a victim can only preempt a lower priority.
  do {
    RunControllers();
  } while (scheduler_.RunOnce(now(), SchedulerHooks()));
}

// Those of its template's pods that no DaemonSet in the input will make.
void ControlPlane::StartOwnPods(NodeId node) {
  const std::optional<NodeTemplate>& made = first_templates_[snapshot_.node(node).group];
  if (!made) return;
  for (Pod pod : made->pods) {
    if (controllers_.HasKnownController(pod.cohort)) continue;
    pod.pinned_node = snapshot_.node(node).name;
    scheduler_.Start(controllers_.control().CreateCopy(pod), node, now());
  }
}

void ControlPlane::Welcome(std::span<const NodeId> nodes) {
  NodeSet joined;
  for (const NodeId node : nodes) {
    StartOwnPods(node);
    joined.Insert(node);
    controllers_.NoteNode(node);
  }
  RunControllers();
  Scheduler::Hooks hooks = SchedulerHooks();
  hooks.tries = [&](PodId pod) {
    return joined.Contains(snapshot_.FindNode(snapshot_.pod(pod).pinned_node));
  };
  scheduler_.RunOnce(now(), hooks);
  ledger_.peak_node_count = std::max(ledger_.peak_node_count, snapshot_.nodes().Count());
}

bool ControlPlane::Deschedule(Descheduler& descheduler, Time time) {
  const DescheduleReport report = descheduler.RunOnce(time);
  for (const DescheduleReport::Eviction& each : report.evictions) {
    const bool is_lost =
        snapshot_.pod(each.pod).IsActive() && !snapshot_.cohort(each.pod).controller;
    ledger_.evictions.push_back({each.pod, each.node, Ledger::kDescheduled, is_lost,
                                 std::string(each.plugin), each.reason});
    controllers_.DeletePod(each.pod);
  }
  return !report.evictions.empty();
}

}  // namespace plimsoll
