#include <fmt/format.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/cluster/kept_pod.h>

namespace plimsoll {
namespace {

void ExportAllocation(const Dictionary& dictionary, const DeviceAllocation& allocation,
                      kube::ResourceClaim::Allocation& out) {
  for (const AllocatedDevice& device : allocation.devices) {
    kube::ResourceClaim::Result& result = *out.mutable_devices()->add_results();
    result.set_request(std::string(dictionary[device.request]));
    result.set_driver(std::string(dictionary[device.pool.driver]));
    result.set_pool(PoolNameOf(dictionary, device.pool));
    result.set_device(std::string(dictionary[device.device]));
    if (device.admin_access) result.set_admin_access(true);
    if (device.is_shared) result.set_share_id("shared");
    for (const auto& [capacity, amount] : device.shares) {
      kube::Amount& share = *result.add_consumed_capacity();
      share.set_key(std::string(dictionary[capacity]));
      share.mutable_value()->set_text(amount.ToString());
    }
  }
  if (allocation.selector) *out.mutable_node_selector() = *allocation.selector;
  if (allocation.node) AddNodeNameTerm(*out.mutable_node_selector(), dictionary[allocation.node]);
}

std::string JoinPoolName(std::string_view node, std::string_view pool) {
  return fmt::format("{}{}{}", node, node.empty() || pool.empty() ? "" : "-", pool);
}

kube::ObjectMeta MetadataOfGenerated(const Cluster& cluster, const Object& object) {
  const Dictionary& dictionary = cluster.dictionary;
  const DeviceClaim& claim = ClaimOf(object);
  kube::ObjectMeta metadata;
  metadata.set_name(std::string(dictionary[object.key.name]));
  metadata.set_namespace_(std::string(dictionary[object.key.namespace_name]));
  if (claim.entry == symbols::kEmpty) {
    SetValue(*metadata.mutable_annotations(), kExtendedClaimAnnotation, "true");
  } else {
    SetValue(*metadata.mutable_annotations(), kClaimEntryAnnotation, dictionary[claim.entry]);
  }
  kube::OwnerReference& owner = *metadata.add_owner_references();
  owner.set_api_version("v1");
  owner.set_kind("Pod");
  owner.set_name(cluster.pods[claim.owner].Name());
  owner.set_uid(std::string(cluster.pods[claim.owner].uid));
  owner.set_controller(true);
  return metadata;
}

}  // namespace

std::string_view PoolNameInCopy(const kube::ResourceSlice::Spec& slice) {
  return slice.pool().name() == slice.node_name() ? std::string_view() : slice.pool().name();
}

std::string PoolNameOf(const Dictionary& dictionary, const PoolKey& pool) {
  return JoinPoolName(dictionary[pool.copy], dictionary[pool.name]);
}

kube::NodeSlices ExportSlices(const Dictionary& dictionary, const Node& node) {
  if (!node.slices) return {};
  auto slices = FromWire<kube::NodeSlices>(dictionary.Wire(node.slices));
  const std::string name(dictionary[node.name]);
  int serial = 0;
  for (kube::ResourceSlice& slice : *slices.mutable_items()) {
    kube::ResourceSlice::Spec& spec = *slice.mutable_spec();
    if (!name.empty() && spec.node_name() == name) continue;
    spec.mutable_pool()->set_name(JoinPoolName(name, PoolNameInCopy(spec)));
    spec.clear_node_name();
    if (!name.empty()) spec.set_node_name(name);
    slice.clear_metadata();
    slice.mutable_metadata()->set_name(fmt::format("{}-{}-{}", name, spec.driver(), ++serial));
  }
  return slices;
}

std::optional<kube::ResourceClaim> ExportClaim(const Cluster& cluster, const Object& object) {
  const Dictionary& dictionary = cluster.dictionary;
  const DeviceClaim& claim = ClaimOf(object);
  if (claim.owner && !claim.is_generated) {
    // In a simulation, another pod may have taken over the owner's id.
    const Pod& owner = cluster.pods[claim.owner];
    if (owner.state == Pod::State::kGone || !owner.has_own_claims) return std::nullopt;
  }
  kube::ResourceClaim out;
  *out.mutable_metadata() =
      claim.is_generated ? MetadataOfGenerated(cluster, object) : *object.metadata;
  *out.mutable_spec()->mutable_devices() =
      FromWire<kube::ResourceClaim::Devices>(dictionary.Wire(claim.spec));
  if (!claim.allocation) return out;
  ExportAllocation(dictionary, *claim.allocation, *out.mutable_status()->mutable_allocation());
  const auto reserve_for = [&](std::string_view name) {
    kube::ResourceClaim::Consumer& consumer = *out.mutable_status()->add_reserved_for();
    consumer.set_resource("pods");
    consumer.set_name(std::string(name));
  };
  for (const PodId user : claim.users) reserve_for(cluster.pods[user].Name());
  for (const Symbol user : claim.other_users) reserve_for(dictionary[user]);
  return out;
}

}  // namespace plimsoll
