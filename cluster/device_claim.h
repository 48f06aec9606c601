#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <plimsoll/base/quantity.h>
#include <plimsoll/cluster/objects.h>

namespace plimsoll {

namespace kube {
class NodeSelector;
}

// A claim has these if it was made for one pod. The first names the entry of `spec.resourceClaims`.
inline constexpr std::string_view kClaimEntryAnnotation = "resource.kubernetes.io/pod-claim-name";
inline constexpr std::string_view kExtendedClaimAnnotation =
    "resource.kubernetes.io/extended-resource-claim";

struct PoolKey {
  Symbol driver;
  Symbol name;
  // Set only for a node that was copied from a template or from another node: the copy's name. It
  // keeps the copy's pool apart from the original's.
  Symbol copy;

  auto Fields() const { return std::tie(driver, name, copy); }
};

// A part of one of a device's capacities.
struct CapacityShare {
  Symbol capacity;
  Quantity amount;
};

struct AllocatedDevice {
  Symbol request;
  PoolKey pool;
  Symbol device;
  bool admin_access = false;
  // Other claims may have the device too, as far as its capacities go.
  bool is_shared = false;
  std::vector<CapacityShare> shares;
};

struct DeviceAllocation {
  std::vector<AllocatedDevice> devices;
  // The nodes that reach them: this one, or else those selected, or else all.
  Symbol node;
  NodeSelectionId selection;
  std::shared_ptr<const kube::NodeSelector> selector;  // What `selection` was compiled from.
};

// The model of a ResourceClaim. It changes as pods come and go, while the message stays as read.
struct DeviceClaim {
  ClaimSpecId spec;
  std::optional<DeviceAllocation> allocation;
  PodList users;                    // The bound pods that it is reserved for.
  std::vector<Symbol> other_users;  // Those that are on no node of the input.

  PodId owner;   // The pod for which it was made; may be none.
  Symbol entry;  // Of the owner's `spec.resourceClaims`. Empty for extended resources.
  // Plimsoll made it when it bound the owner. It has an empty message, and goes with its
  // allocation.
  bool is_generated = false;
};

inline const DeviceClaim& ClaimOf(const Object& claim) {
  return *claim.Get<std::shared_ptr<const DeviceClaim>>();
}

}  // namespace plimsoll
