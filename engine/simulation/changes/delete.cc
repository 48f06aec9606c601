#include <plimsoll/cloud/saved_outages.h>
#include <plimsoll/cluster/device_claim.h>
#include <plimsoll/cluster/link_devices.h>
#include <plimsoll/cluster/outages_config_map.h>
#include <plimsoll/engine/simulation/changes/each_change.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>

namespace plimsoll {
namespace {

// Karpenter then deletes all the pool's nodes, past any budget.
void CloseNodePool(ControlPlane& plane, std::string_view name) {
  Snapshot& snapshot = plane.snapshot();
  for (const NodeGroupId id : snapshot.groups()) {
    NodeGroup pool = snapshot.group(id);
    if (pool.type != NodeGroup::Type::kNodePool || pool.name != name) continue;
    plane.cloud().CancelAll(id);
    pool.closed = true;
    pool.size = snapshot.CountMembers(id);
    snapshot.UpdateGroup(id, std::move(pool));
  }
}

void DeleteNamespaceContents(ControlPlane& plane, Symbol name) {
  Snapshot& snapshot = plane.snapshot();
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state != Pod::State::kGone &&
        snapshot.cohort(pod).namespace_name == name) {
      plane.controllers().control().Delete(pod);
    }
  }
  for (const KindInfo& info : Kinds()) {
    if (info.scope != KindInfo::Scope::kNamespace) continue;
    std::vector<ObjectKey> keys;
    for (const Object* each : snapshot.objects().InNamespace(info.kind, name))
      keys.push_back(each->key);
    for (const ObjectKey& key : keys) {
      // Deleting its owner may have deleted it already.
      if (snapshot.objects().Find(key) != nullptr) plane.controllers().DeleteObject(key);
    }
  }
}

}  // namespace

void DeleteObject(ControlPlane& plane, std::string_view argument,
                  std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  if (IsSelector(argument)) {
    const auto any = [](const Object& /*workload*/) { return std::string(); };
    for (const ObjectKey& key : FindWorkloads(snapshot, argument, default_namespace, any))
      plane.controllers().DeleteObject(key);
    return;
  }
  const ObjectKey key = ParseObjectKey(snapshot.dictionary(), argument, default_namespace);
  const std::string_view name = snapshot.dictionary()[key.name];
  if (key.kind == Kind::kResourceSlice && EraseSliceFromItsNode(snapshot, name)) return;
  if (key.kind == Kind::kNodeGroup) {
    for (const NodeGroupId group : FindGroups(snapshot, argument)) DeleteNodeGroup(plane, group);
  } else if (key.kind == Kind::kNode) {
    ReclaimNodes(plane, FindNodes(snapshot, name).nodes);
  } else if (key.kind == Kind::kPod) {
    for (const PodId pod : FindPods(snapshot, argument, default_namespace))
      plane.controllers().DeletePod(pod);
  } else {
    FindObject(snapshot, argument, default_namespace);
    if (key.kind == Kind::kResourceClaim && !ClaimOf(*snapshot.objects().Find(key)).users.empty())
      throw InputError("pods use the claim, so its finalizer would keep it; delete them first");
    if (key.kind == Kind::kNamespace) DeleteNamespaceContents(plane, key.name);
    if (key.kind == Kind::kNodePool) CloseNodePool(plane, name);
    if (key.kind == Kind::kConfigMap && name == kOutagesConfigMap &&
        snapshot.dictionary()[key.namespace_name] == kOutagesNamespace) {
      for (const Outage& outage : SavedOutages(snapshot)) plane.cloud().EndOutage(outage);
    }
    plane.controllers().DeleteObject(key);
  }
}

}  // namespace plimsoll
