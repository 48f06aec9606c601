#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>

namespace plimsoll {

Planner::Planner(Snapshot& snapshot, Scheduler& scheduler, Autoscaler& autoscaler,
                 SimulatedCloud& cloud, const Options& options, Time now,
                 const AdmissionRegistry& admission)
    : snapshot_(snapshot),
      scheduler_(scheduler),
      autoscaler_(autoscaler),
      cloud_(cloud),
      options_(options),
      now_(now),
      ledger_{.peak_node_count = snapshot.nodes().Count()},
      controllers_(snapshot, options.admission, ledger_, now, admission),
      // The autoscaler has been running, and so remembers members that a change then takes away.
      first_templates_(autoscaler.Observe(after_all_waits())) {
  for (const NodeGroupId group : snapshot.groups()) {
    if (const auto& made = first_templates_[group]) cloud.Expect(group, made->node);
  }
}

Planner::Trial::Trial(Planner& planner) : Snapshot::Trial(planner.snapshot_) {
  planner.snapshot_.RestoreOnRevert(planner.ledger_);
  planner.controllers_.control().JournalMemory();
  planner.scheduler_.JournalMemory();
  planner.autoscaler_.JournalMemory();
  planner.cloud_.JournalMemory();
}

void Planner::RemoveNode(NodeId node, std::string_view cause) {
  for (const PodId pod : PodList(snapshot_.PodsOn(node))) controllers_.Evict(pod, cause);
  if (const NodeGroupId id = snapshot_.node(node).group) {
    const NodeGroup& group = snapshot_.group(id);
    // The cloud replaces a node that takes the group below its minimum.
    if (group.size != group.min_size || group.deleted) snapshot_.Resize(id, group.size - 1);
  }
  snapshot_.RemoveNode(node);
  ledger_.removed_nodes.push_back(node);
  controllers_.NoteNodes();
}

PodList Planner::EvictWithinBudgets(PodList pods, std::string_view cause) {
  Budgets& budgets = controllers_.control().budgets();
  const auto goes = [&](PodId pod) {
    if (!snapshot_.pod(pod).node) return true;  // Something else has taken it meanwhile.
    if (!budgets.Objection(pod).empty()) return false;
    controllers_.Evict(pod, cause);
    return true;
  };
  for (bool settled = false; !pods.empty(); settled = true) {
    if (std::erase_if(pods, goes) == 0 && settled) break;
    Settle();
  }
  return pods;
}

void Planner::FinishStarting(NodeId id, NodeInspector& inspector) {
  Dictionary& dictionary = snapshot_.dictionary();
  Node node = snapshot_.node(id);
  node.conditions = ReadyConditions(dictionary, true, now_);
  node.taints = inspector.LastingTaints(node.taints);
  if (GpuTypeOf(dictionary, node.labels) && AmountOf(dictionary[node.allocatable], kGpu) == 0 &&
      first_templates_[node.group]) {
    node.capacity = cloud_.ExpectedOf(node.group).capacity;
    node.allocatable = cloud_.ExpectedOf(node.group).allocatable;
  }
  snapshot_.UpdateNode(id, node);
  snapshot_.notes().Assume("Nodes that are still starting are taken to become ready.");
}

void Planner::FinishWhatIsUnderWay() {
  for (const PodId id : snapshot_.cluster().pods.ids()) {
    const Pod& pod = snapshot_.pod(id);
    if (pod.IsTerminating() && pod.state != Pod::State::kGone) controllers_.control().Delete(id);
  }
  NodeInspector inspector(snapshot_.dictionary(), options_.autoscaler);
  for (const NodeId id : snapshot_.nodes().ToVector()) {
    const Node& node = snapshot_.node(id);
    if (IsBeingDrained(snapshot_.dictionary(), node)) {
      RemoveNode(id, Ledger::kScaleDown);
    } else if (node.group &&
               inspector.HealthOf(node, options_.now.value_or(now_)) == NodeHealth::kStarting) {
      FinishStarting(id, inspector);
    }
  }
  BootNodes();
}

Scheduler::Hooks Planner::SchedulerHooks() {
  return {
      .before_preempting = [this] { controllers_.control().budgets().Update(); },
      .on_preempt = [this](PodId victim) { controllers_.NoteEviction(victim, Ledger::kPreempted); },
      .on_bind =
          [this](PodId pod) {
            controllers_.NoteBinding(pod);
            if (!snapshot_.pod(pod).pinned_node) ++movable_pods_placed_;
          }};
}

void Planner::SettlePods() {
  // It ends: a rollout has only so many steps, and a victim can only preempt a lower priority.
  do {
    RunControllers();
  } while (scheduler_.RunOnce(now_, SchedulerHooks()));
}

// Those of its template's pods that no DaemonSet in the input will make.
void Planner::StartOwnPods(NodeId node) {
  const std::optional<NodeTemplate>& made = first_templates_[snapshot_.node(node).group];
  if (!made) return;
  for (Pod pod : made->pods) {
    if (controllers_.HasKnownController(pod.cohort)) continue;
    pod.pinned_node = snapshot_.node(node).name;
    scheduler_.Start(controllers_.control().CreateCopy(pod), node, now_);
  }
}

bool Planner::BootNodes() {
  const std::vector<SimulatedCloud::Boot> boots = cloud_.BootUpcoming(now_);
  if (boots.empty()) return false;
  for (const SimulatedCloud::Boot& boot : boots) StartOwnPods(boot.node);
  controllers_.NoteNodes();
  RunControllers();
  // A node's daemons are there before anything else, whatever their priority.
  const NodeId first = boots.front().node;
  Scheduler::Hooks hooks = SchedulerHooks();
  hooks.tries = [&](PodId pod) {
    const NodeId node = snapshot_.FindNode(snapshot_.pod(pod).pinned_node);
    return node && node >= first;
  };
  scheduler_.RunOnce(now_, hooks);
  ledger_.peak_node_count = std::max(ledger_.peak_node_count, snapshot_.nodes().Count());
  return std::ranges::any_of(boots, &SimulatedCloud::Boot::detoured);
}

// Any member may be a group's template, so it takes every kind to know that none would help.
bool Planner::AskForNodes() {
  if (snapshot_.pending_pods().Count() == 0 && !options_.autoscaler.enforce_node_group_min_size) {
    return false;
  }
  const Time time = after_all_waits();
  bool asked = false;
  const std::size_t variants = autoscaler_.CountTemplateVariants(time);
  for (std::size_t variant = 0; variant < variants && !asked; ++variant) {
    autoscaler_.UseTemplateVariant(variant);
    while (!autoscaler_.RunOnce(time).empty()) asked = true;
  }
  autoscaler_.UseTemplateVariant(0);
  return asked;
}

void Planner::Settle() {
  // So many times in a row, new nodes may come as asked and help no pod.
  constexpr int kMostVainRounds = 3;
  BootNodes();
  SettlePods();
  for (int vain_rounds = 0; ledger_.cycle.empty();) {
    const IdVector<NodeGroupId, NodeGroup> before = snapshot_.cluster().groups;
    if (!AskForNodes()) return;
    const std::int64_t placed_before = movable_pods_placed_;
    const bool detoured = BootNodes();
    SettlePods();
    if (movable_pods_placed_ > placed_before || snapshot_.pending_pods().Count() == 0) {
      vain_rounds = 0;
    } else if (!detoured && ++vain_rounds > kMostVainRounds) {
      for (const NodeGroupId id : snapshot_.groups()) {
        if (snapshot_.group(id).size == before[id].size) continue;
        ledger_.cycle.push_back(fmt::format(
            "{} keeps growing for pods that fit its template and not the nodes that boot.",
            before[id].name));
      }
    }
  }
}

}  // namespace plimsoll
