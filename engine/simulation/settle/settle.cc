#include <fmt/format.h>

#include <plimsoll/engine/autoscaling/drainer.h>
#include <plimsoll/engine/controllers/untimed_hpas.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/engine/simulation/settle/settle.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>

namespace plimsoll {
namespace {

// Returns whether a node came up in another zone than its autoscaler expected.
bool BootNodes(ControlPlane& plane) {
  GroupResizer& groups = plane.groups();
  const bool used_another_zone = groups.Reconcile(plane.now());
  for (const NodeGroupId group : plane.snapshot().groups()) {
    if (groups.Shortage(group) > 0) groups.GiveUp(group, groups.Shortage(group));
  }
  plane.JoinBootedNodes();
  return used_another_zone;
}

// Returns whether any autoscaler has asked for a node.
bool Provision(ControlPlane& plane) {
  bool has_asked = false;
  for (const auto& autoscaler : plane.node_autoscalers()) {
    while (plane.ScaleUp(autoscaler->Provision(plane.present()))) has_asked = true;
  }
  return has_asked;
}

}  // namespace

void FinishWhatIsUnderWay(ControlPlane& plane) {
  plane.Start();
  Snapshot& snapshot = plane.snapshot();
  for (const PodId id : snapshot.cluster().pods.ids()) {
    const Pod& pod = snapshot.pod(id);
    PodControl& control = plane.controllers().control();
    if (pod.IsTerminating() && pod.state != Pod::State::kGone && !control.IsStuck(id))
      control.Remove(id);
  }
  plane.node_lifecycle().TakeOverUnreachableNodes(plane.present());
  for (const auto& autoscaler : plane.node_autoscalers()) {
    for (const Disruption& disruption : autoscaler->DisruptionsUnderWay()) {
      for (const NodeId node : disruption.nodes)
        plane.node_lifecycle().Remove(node, disruption.policy.cause, disruption.reason);
    }
  }
  plane.TakeOverLaunches();
  for (const NodeId node : plane.StartingNodes()) plane.FinishStarting(node);
  BootNodes(plane);
  plane.hpas().Observe();  // A rollout that is under way may change requests.
}

void Settle(ControlPlane& plane) {
  // How many scale-ups in a row may boot the requested nodes and still help no pod.
  constexpr int kMostRoundsWithoutProgress = 3;
  // With no pod pending, nodes are for a minimum size, or for pods that a drain has yet to evict.
  constexpr int kMostRoundsWithoutPendingPods = 20;
  const Snapshot& snapshot = plane.snapshot();
  BootNodes(plane);
  plane.SettlePods();
  for (int rounds_without_progress = 0; plane.record().cycle.empty();) {
    IdVector<NodeGroupId, int> sizes_before;
    for (const NodeGroup& group : snapshot.cluster().groups) sizes_before.Add(group.size);
    if (!Provision(plane)) {
      // No more nodes will come, so the HPAs that were waiting for pending pods act now.
      if (!plane.hpas().RunOnce(UntimedHpas::Scope::kAll)) return;
      plane.SettlePods();
      continue;
    }

    const std::int64_t placed_before = plane.movable_pods_placed();
    // If a node booted in another zone, the wanted zone gets its turn later, so the round does not
    // count.
    const bool used_another_zone = BootNodes(plane);
    plane.SettlePods();
    const int most = snapshot.pending_pods().empty() ? kMostRoundsWithoutPendingPods
                                                     : kMostRoundsWithoutProgress;
    if (plane.movable_pods_placed() > placed_before) {
      rounds_without_progress = 0;
    } else if (!used_another_zone && ++rounds_without_progress > most) {
      for (const NodeGroupId id : snapshot.groups()) {
        if (snapshot.group(id).size == sizes_before[id]) continue;
        plane.record().cycle.push_back(fmt::format(
            "{} keeps growing for pods that fit its template and not the nodes that boot.",
            snapshot.group(id).name));
      }
      if (plane.record().cycle.empty())
        plane.record().cycle.emplace_back("An autoscaler keeps asking for nodes that do not boot.");
    }
  }
}

void ProvisionForSurge(ControlPlane& plane) {
  plane.RunControllers();
  if (plane.record().stalls.empty()) return;  // Every rollout that has old pods left is listed.
  plane.RunScheduler();
  // The autoscalers answer within one step of a rollout, and a node takes many steps to boot.
  if (Provision(plane)) plane.SettlePods();
}

void FinishDrains(ControlPlane& plane) {
  while (true) {
    plane.drainer().RunOnce(plane.present());
    plane.upgrader().RunOnce();
    if (!plane.drainer().IsBusy() && !plane.upgrader().IsBusy()) return;
    Settle(plane);
  }
}

void MakeChanges(ControlPlane& plane, std::span<const LoadedChange> changes) {
  bool is_settled = true;
  for (const LoadedChange& change : changes) {
    plane.Start();
    const bool hits_nodes = HitsNodes(change, plane.snapshot().dictionary());
    if (hits_nodes && !std::exchange(is_settled, true)) {
      ProvisionForSurge(plane);
      Settle(plane);
    }
    if (!hits_nodes) plane.hpas().Observe();
    MakeChange(change, plane);
    if (change.change.type == Change::Type::kApply) plane.hpas().NoteManifests();
    FinishDrains(plane);
    if (!hits_nodes && change.change.type != Change::Type::kStockOut) is_settled = false;
  }
}

}  // namespace plimsoll
