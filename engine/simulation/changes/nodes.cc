#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/changes/each_change.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>

namespace plimsoll {
namespace {

// Returns a function that calls `end` for each of the nodes that still exists. It finds them by
// name, because an id may have been reused by then.
EndOfChange ForEachRemaining(const Snapshot& snapshot, const std::vector<NodeId>& nodes,
                             std::function<void(NodeId)> end) {
  std::vector<Symbol> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(snapshot.node(node).name);
  return [&snapshot, names = std::move(names), end = std::move(end)] {
    for (const Symbol name : names) {
      if (const NodeId node = snapshot.FindNode(name)) end(node);
    }
  };
}

}  // namespace

void ReclaimNodes(ControlPlane& plane, const std::vector<NodeId>& nodes) {
  for (const NodeId node : nodes)
    plane.node_lifecycle().Remove(node, EvictionCause::kNodeReclaimed);
}

EndOfChange DrainNodes(ControlPlane& plane, const std::vector<NodeId>& nodes) {
  plane.drainer().Start(
      {.nodes = nodes, .policy = DrainPolicy::OfKubectl(/*removes_nodes=*/false)});
  return ForEachRemaining(plane.snapshot(), nodes,
                          [&plane](NodeId node) { plane.drainer().CallOff(node); });
}

EndOfChange FailNodes(ControlPlane& plane, const NodeTargets& targets) {
  plane.node_lifecycle().Fail(targets.nodes, plane.present());
  const Outage outage = Outage::OfNodes(targets.selector);
  plane.cloud().BeginOutage(outage);
  const auto recover = [&plane](NodeId node) { plane.node_lifecycle().Recover(node, plane.now()); };
  return
      [&plane, outage, recover_all = ForEachRemaining(plane.snapshot(), targets.nodes, recover)] {
        recover_all();
        plane.cloud().EndOutage(outage);
      };
}

EndOfChange StockOut(ControlPlane& plane, NodeGroupId pool) {
  plane.cloud().BeginOutage(Outage::StockOut(pool));
  return [&plane, pool] { plane.cloud().EndOutage(Outage::StockOut(pool)); };
}

// If a disruption budget blocks a node's drain, the node stays, and so does its group.
void DeleteNodeGroup(ControlPlane& plane, NodeGroupId id) {
  Snapshot& snapshot = plane.snapshot();
  StockOut(plane, id);
  plane.cloud().CancelAll(id);
  NodeGroup emptying = snapshot.group(id);
  emptying.min_size = emptying.max_size = 0;
  emptying.max_is_assumed = false;
  emptying.closed = true;
  emptying.size = snapshot.CountMembers(id);
  snapshot.UpdateGroup(id, std::move(emptying));

  const auto finish = [&snapshot, id] {
    NodeGroup group = snapshot.group(id);
    group.max_size = group.size;
    group.deleted = group.size == 0;
    snapshot.UpdateGroup(id, std::move(group));
  };
  plane.drainer().Start(
      {.nodes = snapshot.MembersOf(id), .policy = DrainPolicy::OfKubectl(/*removes_nodes=*/true)},
      finish);
}

void UpgradeGroups(ControlPlane& plane, std::string_view argument) {
  const Snapshot& snapshot = plane.snapshot();
  std::vector<NodeGroupId> groups;
  if (Lowercase(argument) == "all") {
    for (const NodeGroupId id : snapshot.groups()) {
      if (snapshot.group(id).type == NodeGroup::Type::kNodeGroup && snapshot.CountMembers(id) > 0)
        groups.push_back(id);
    }
    if (groups.empty()) throw InputError("the input has no node group with a node");
  } else {
    groups = FindGroups(snapshot, argument);
  }
  for (const NodeGroupId group : groups) plane.upgrader().Enqueue(group);
}

}  // namespace plimsoll
