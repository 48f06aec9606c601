#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

void DeleteNamespaceContents(ControlPlane& plane, Symbol name) {
  Snapshot& snapshot = plane.snapshot();
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state != Pod::State::kGone &&
        snapshot.cohort(pod).namespace_name == name) {
      plane.controllers().control().Delete(pod);
    }
  }
  for (const KindInfo& info : Kinds()) {
    while (info.scope == KindInfo::Scope::kNamespace) {
      const std::vector<const Object*> objects = snapshot.objects().InNamespace(info.kind, name);
      if (objects.empty()) break;
      plane.controllers().DeleteObject(ObjectKey(objects.front()->key));
    }
  }
}

}  // namespace

// A node that a budget keeps from draining stays, and so does its group.
void DeleteNodeGroup(Planner& planner, NodeGroupId id) {
  Snapshot& snapshot = planner.snapshot();
  planner.SettleEarlierChanges();
  planner.cloud().StockOut(id);
  NodeGroup group = snapshot.group(id);
  group.min_size = 0;
  snapshot.UpdateGroup(id, group);

  const std::vector<NodeId> members = snapshot.MembersOf(id);
  const std::vector<NodeId> emptied = DrainNodes(planner, members);
  for (const NodeId node : emptied) planner.RemoveNode(node, Ledger::kDrained);

  group.size = static_cast<int>(members.size() - emptied.size());
  group.max_size = group.size;
  group.max_is_assumed = false;
  group.deleted = group.size == 0;
  snapshot.UpdateGroup(id, std::move(group));
}

void DeleteObject(ControlPlane& plane, std::string_view argument,
                  std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  const ObjectKey key = ParseObjectKey(snapshot.dictionary(), argument, default_namespace);
  const std::string_view name = snapshot.dictionary()[key.name];
  if (key.kind == Kind::kNode) {
    for (const NodeId node : FindNodes(snapshot, name).nodes)
      plane.RemoveNode(node, Ledger::kNodeReclaimed);
  } else if (key.kind == Kind::kPod) {
    plane.controllers().DeletePod(
        FindPod(snapshot, name, snapshot.dictionary()[key.namespace_name]));
  } else {
    FindObject(snapshot, argument, default_namespace);
    if (key.kind == Kind::kNamespace) DeleteNamespaceContents(plane, key.name);
    plane.controllers().DeleteObject(key);
  }
}

}  // namespace plimsoll
