#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/device_claim.h>
#include <plimsoll/proto/devices.pb.h>

// Converts the model of devices back into API objects.
namespace plimsoll {

// The PoolKey::name that the slice's pool has on a copy of its node. It is empty if the pool is
// named after the node, as most are.
std::string_view PoolNameInCopy(const kube::ResourceSlice::Spec& slice);

// The name under which the pool is shown and saved.
std::string PoolNameOf(const Dictionary& dictionary, const PoolKey& pool);

// The node's slices under its own name. Those of a template name no node.
kube::NodeSlices ExportSlices(const Dictionary& dictionary, const Node& node);

// Absent if the claim's pod is gone, since the claim controller then deletes it.
std::optional<kube::ResourceClaim> ExportClaim(const Cluster& cluster, const Object& object);

}  // namespace plimsoll
