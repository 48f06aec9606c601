#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include <plimsoll/base/hidden.h>
#include <plimsoll/cluster/device_claim.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/devices/slice.h>

namespace plimsoll {

// What allocated claims hold of one device.
struct DeviceUse {
  int holders = 0;  // Those that have all of it.
  int sharers = 0;
  std::map<Symbol, Quantity> consumed;  // By the sharers, of each capacity.
};

struct PoolUse {
  std::map<Symbol, DeviceUse> devices;  // Only those that some claim has.
  NodeSet nodes;                        // Those that have reached the pool.
};

// The newest slices of a pool that a node reaches.
struct DevicePool {
  bool IsBroken() const { return is_incomplete || duplicate; }

  PoolKey key;
  std::vector<const Slice*> slices;
  const PoolUse* use = nullptr;
  bool is_local = false;  // Its slices name the node.
  bool is_incomplete = false;
  Symbol duplicate;  // The name that two of its devices have, which makes it invalid. May be none.
  std::map<Symbol, const Device*> partitions;  // The devices that consume counters.
};

// A device as a node sees it.
struct ListedDevice {
  const Device& device() const { return slice->devices()[index]; }
  // Null if no claim has any of it.
  const DeviceUse* use() const {
    const auto found = pool->use->devices.find(device().name);
    return found != pool->use->devices.end() ? &found->second : nullptr;
  }

  const DevicePool* pool = nullptr;
  const Slice* slice = nullptr;
  std::size_t index = 0;
  bool is_reached = true;  // False if its slice selects nodes for each device, and not this one.
};

struct NodeDevices {
  std::vector<DevicePool> pools;
  std::vector<ListedDevice> devices;  // In the order of the search.
  bool skips_broken_pools = false;
  // It changes whenever the node, its devices or their use does, and never returns to a value.
  std::uint64_t stamp = 0;
};

// Knows which devices each node reaches, and which of them are allocated.
class DeviceInventory {
 public:
  explicit DeviceInventory(Snapshot& snapshot);

  // The result is valid until the next call.
  const NodeDevices& On(NodeId id);
  // It rises whenever the stamp of one of the 64 nodes in that Word may have changed.
  std::uint64_t VersionOf(std::size_t word) const {
    return snapshot_.NodeVersion(word) + resets_ +
           (word < use_versions_.size() ? use_versions_[word] : 0);
  }

  // Counts the allocation's devices as in use, or with a `sign` of -1 no longer.
  void Count(const DeviceAllocation& allocation, int sign);
  // Call it when a ResourceSlice object has changed.
  void ForgetSlices();
  // See KubernetesRules::skips_broken_pools.
  void SkipBrokenPools();

 private:
  struct View {
    std::tuple<Symbol, LabelSetId, AmountsId, SlicesId> node;
    NodeDevices devices;
  };
  struct Generation {
    std::int64_t number = 0;
    std::int64_t slice_count = 0;
  };

  const std::vector<Slice>& SlicesOf(SlicesId id);
  const std::vector<Slice>& SliceObjects();

  Generation NewestOf(const PoolKey& pool);
  std::vector<DevicePool> GatherPools(const Node& node);
  void Complete(DevicePool& pool);
  NodeDevices ListDevicesOn(NodeId id);

  Snapshot& snapshot_;
  struct Tables;
  Hidden<Tables> tables_;
  std::optional<std::vector<Slice>> slice_objects_;
  IdVector<NodeId, View> views_;
  std::vector<std::uint64_t> use_versions_;
  std::uint64_t resets_ = 0;
  std::uint64_t last_stamp_ = 0;
  bool skips_broken_pools_ = false;
};

}  // namespace plimsoll
