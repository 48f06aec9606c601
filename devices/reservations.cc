#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/devices/device_manager.h>
#include <plimsoll/devices/reservations.h>

namespace plimsoll {

namespace {

void WarnOfEvictingTaints(Snapshot& snapshot, DeviceInventory& inventory) {
  std::set<std::string> names;
  for (const NodeId node : snapshot.nodes()) {
    for (const ListedDevice& listed : inventory.On(node).devices) {
      const kube::Device& device = *listed.device().source;
      if (std::ranges::count(device.taints(), std::string_view("NoExecute"),
                             &kube::Device::Taint::effect) > 0 &&
          listed.use() != nullptr)
        names.insert(PoolNameOf(snapshot.dictionary(), listed.pool->key) + "/" + device.name());
    }
  }
  if (names.empty()) return;
  snapshot.notes().Warn(fmt::format(
      "Eviction for a NoExecute taint on a device is not modelled, so the pods on these stay: {}.",
      ListOf(names, 3)));
}

}  // namespace

void TrackDevices(Snapshot& snapshot) {
  const auto has = [&](Kind kind) { return !snapshot.objects().OfKind(kind).empty(); };
  if (!has(Kind::kDeviceClass) && !has(Kind::kResourceClaim) && !has(Kind::kResourceSlice) &&
      std::ranges::none_of(snapshot.cluster().nodes,
                           [](const Node& node) { return static_cast<bool>(node.slices); }))
    return;
  const bool is_first_call = snapshot.IfAttached<DeviceManager>() == nullptr;
  DeviceManager& manager = snapshot.Attached<DeviceManager>();
  if (is_first_call) WarnOfEvictingTaints(snapshot, manager.inventory());
  for (const NodeId node : snapshot.nodes()) {
    for (const PodId pod : snapshot.PodsOn(node)) {
      if (!manager.demands().NeedsDevices(pod) || snapshot.pod(pod).has_own_claims ||
          !manager.demands().ClaimsMadeFor(pod).empty())
        continue;
      const DeviceDemand demand = manager.demands().DemandOf(pod);
      if (demand.to_allocate.empty() ||
          manager.SearchOn(node, demand.to_allocate).found.picks.empty())
        continue;
      manager.Reserve(pod, node);
      snapshot.notes().Assume(
          "Some pods are on nodes without allocated ResourceClaims in the input, so they are given "
          "the first devices that fit.");
    }
  }
}

void SuspendAllocation(Snapshot& snapshot, Suspension suspension) {
  if (auto* manager = snapshot.IfAttached<DeviceManager>()) manager->Suspend(suspension);
}

bool DeallocateUnusedClaim(Snapshot& snapshot, PodId pod) {
  auto* manager = snapshot.IfAttached<DeviceManager>();
  return manager != nullptr && !snapshot.cohort(pod).device_claims.empty() &&
         manager->DeallocateUnused(pod);
}

bool IsServedByDevices(const Cluster& cluster, ResourceId resource) {
  return resource >= kGpu && ClassServing(cluster, cluster.dictionary[resource]) != nullptr;
}

}  // namespace plimsoll
