#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>

namespace plimsoll {

Planner::Trial::Trial(Planner& planner) : Snapshot::Trial(planner.snapshot()) {
  planner.snapshot().RestoreOnRevert(planner.ledger());
  planner.controllers().control().JournalMemory();
  planner.scheduler().JournalMemory();
  planner.autoscaler().JournalMemory();
  planner.cloud().JournalMemory();
}

PodList Planner::EvictWithinBudgets(PodList pods, std::string_view cause) {
  Budgets& budgets = controllers().control().budgets();
  const auto goes = [&](PodId pod) {
    if (!snapshot().pod(pod).node) return true;  // Something else has taken it meanwhile.
    if (!budgets.Objection(pod).empty()) return false;
    controllers().Evict(pod, cause);
    return true;
  };
  for (bool settled = false; !pods.empty(); settled = true) {
    if (std::erase_if(pods, goes) == 0 && settled) break;
    Settle();
  }
  return pods;
}

void Planner::FinishWhatIsUnderWay() {
  for (const PodId id : snapshot().cluster().pods.ids()) {
    const Pod& pod = snapshot().pod(id);
    if (pod.IsTerminating() && pod.state != Pod::State::kGone) controllers().control().Remove(id);
  }
  NodeInspector inspector(snapshot().dictionary(), options().autoscaler);
  for (const NodeId id : snapshot().nodes().ToVector()) {
    const Node& node = snapshot().node(id);
    if (IsBeingDrained(snapshot().dictionary(), node)) {
      RemoveNode(id, Ledger::kScaleDown);
    } else if (node.group &&
               inspector.HealthOf(node, options().now.value_or(now())) == NodeHealth::kStarting) {
      FinishStarting(id, inspector);
    }
  }
  BootNodes();
}

bool Planner::BootNodes() {
  const std::vector<SimulatedCloud::Machine> boots = cloud().LaunchUpcoming();
  if (boots.empty()) return false;
  std::vector<NodeId> nodes;
  nodes.reserve(boots.size());
  for (const SimulatedCloud::Machine& machine : boots)
    nodes.push_back(cloud().Join(machine.node, now()));
  Welcome(nodes);
  return std::ranges::any_of(boots, &SimulatedCloud::Machine::detoured);
}

// Any member may be a group's template, so it takes every kind to know that none would help.
bool Planner::AskForNodes() {
  if (snapshot().pending_pods().empty() && !options().autoscaler.enforce_node_group_min_size) {
    return false;
  }
  const Time time = after_all_waits();
  bool asked = false;
  const std::size_t variants = autoscaler().CountTemplateVariants(time);
  for (std::size_t variant = 0; variant < variants && !asked; ++variant) {
    autoscaler().UseTemplateVariant(variant);
    while (!autoscaler().RunOnce(time).empty()) asked = true;
  }
  autoscaler().UseTemplateVariant(0);
  return asked;
}

void Planner::Settle() {
  // So many times in a row, new nodes may come as asked and help no pod.
  constexpr int kMostVainRounds = 3;
  BootNodes();
  SettlePods();
  for (int vain_rounds = 0; ledger().cycle.empty();) {
    IdVector<NodeGroupId, int> sizes_before;
    for (const NodeGroup& group : snapshot().cluster().groups) sizes_before.Add(group.size);
    if (!AskForNodes()) return;
    const std::int64_t placed_before = movable_pods_placed();
    const bool detoured = BootNodes();
    SettlePods();
    if (movable_pods_placed() > placed_before || snapshot().pending_pods().empty()) {
      vain_rounds = 0;
    } else if (!detoured && ++vain_rounds > kMostVainRounds) {
      for (const NodeGroupId id : snapshot().groups()) {
        if (snapshot().group(id).size == sizes_before[id]) continue;
        ledger().cycle.push_back(fmt::format(
            "{} keeps growing for pods that fit its template and not the nodes that boot.",
            snapshot().group(id).name));
      }
    }
  }
}

}  // namespace plimsoll
