#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/node_hash_map.h>

#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/devices/inventory.h>

// Follows
// kubernetes/staging/src/k8s.io/dynamic-resource-allocation/structured/internal/experimental/
// pools_experimental.go.
namespace plimsoll {

struct DeviceInventory::Tables {
  absl::node_hash_map<SlicesId, std::vector<Slice>> node_slices;
  absl::node_hash_map<PoolKey, PoolUse> uses;
  absl::flat_hash_map<PoolKey, Generation> newest;  // Over the whole cluster.
};

DeviceInventory::DeviceInventory(Snapshot& snapshot) : snapshot_(snapshot) {}

const std::vector<Slice>& DeviceInventory::SlicesOf(SlicesId id) {
  const auto [entry, is_new] = tables_->node_slices.try_emplace(id);
  if (is_new && id) {
    // An arena makes the many small messages of a device quick to build and to free.
    const auto arena = std::make_shared<google::protobuf::Arena>();
    kube::NodeSlices* all = kube::NodeSlices::default_instance().New(arena.get());
    const std::string_view wire = snapshot_.dictionary().Wire(id);
    std::ignore = all->ParseFromArray(wire.data(), static_cast<int>(wire.size()));
    for (const kube::ResourceSlice& slice : all->items())
      entry->second.emplace_back(std::shared_ptr<const kube::ResourceSlice>(arena, &slice),
                                 snapshot_.dictionary());
  }
  return entry->second;
}

const std::vector<Slice>& DeviceInventory::SliceObjects() {
  if (!slice_objects_) {
    slice_objects_.emplace();
    for (const Object* object : snapshot_.objects().OfKind(Kind::kResourceSlice))
      slice_objects_->emplace_back(
          std::static_pointer_cast<const kube::ResourceSlice>(object->message),
          snapshot_.dictionary());
  }
  return *slice_objects_;
}

DeviceInventory::Generation DeviceInventory::NewestOf(const PoolKey& pool) {
  if (tables_->newest.empty()) {
    const auto count = [&](const Slice& slice) {
      const std::int64_t number = slice.spec().pool().generation();
      Generation& newest = tables_->newest[{slice.driver(), slice.pool()}];
      if (number > newest.number) newest = {number};
      if (number == newest.number) ++newest.slice_count;
    };
    std::ranges::for_each(SliceObjects(), count);
    for (const Node& node : snapshot_.cluster().nodes) {
      for (const Slice& slice : SlicesOf(node.slices)) {
        if (slice.reach().node_name == node.name) count(slice);
      }
    }
  }
  return tables_->newest[pool];
}

std::vector<DevicePool> DeviceInventory::GatherPools(const Node& node) {
  Dictionary& dictionary = snapshot_.dictionary();
  std::vector<DevicePool> pools;
  const auto add = [&](const Slice& slice, const PoolKey& key, bool is_local) {
    const auto found = std::ranges::find(pools, key, &DevicePool::key);
    DevicePool& pool = found != pools.end() ? *found : pools.emplace_back(DevicePool{key});
    pool.slices.push_back(&slice);
    pool.is_local |= is_local;
  };
  for (const Slice& slice : SlicesOf(node.slices)) {
    if (slice.reach().node_name != node.name) {
      add(slice, {slice.driver(), dictionary.Intern(PoolNameInCopy(slice.spec())), node.name},
          true);
    } else {
      add(slice, {slice.driver(), slice.pool()}, true);
    }
  }
  for (const Slice& slice : SliceObjects()) {
    const auto is_reached = [&](const Device& device) {
      return device.reach.Includes(dictionary, node);
    };
    if (slice.spec().per_device_node_selection() && !slice.devices().empty()
            ? std::ranges::any_of(slice.devices(), is_reached)
            : slice.reach().Includes(dictionary, node))
      add(slice, {slice.driver(), slice.pool()}, static_cast<bool>(slice.reach().node_name));
  }
  // Before 1.36 the order is left to chance, so that of 1.36 serves all releases.
  std::ranges::sort(pools, {}, [&](const DevicePool& pool) {
    return std::tuple(dictionary[pool.key.driver], dictionary[pool.key.name], pool.key.copy);
  });
  return pools;
}

// Keeps the slices of the newest generation, and finds out whether the pool is broken.
void DeviceInventory::Complete(DevicePool& pool) {
  const auto generation_of = [](const Slice* slice) { return slice->spec().pool().generation(); };
  const bool looks_further = skips_broken_pools_ && !pool.key.copy;
  Generation newest =
      looks_further ? NewestOf(pool.key)
                    : Generation{generation_of(std::ranges::max(pool.slices, {}, generation_of))};
  std::erase_if(pool.slices,
                [&](const Slice* slice) { return generation_of(slice) != newest.number; });
  if (pool.slices.empty()) return;
  if (!looks_further) newest.slice_count = std::ssize(pool.slices);
  std::ranges::stable_sort(pool.slices, {}, &Slice::name);
  // A slice that was written by hand may leave the count out.
  const std::int64_t expected = pool.slices.front()->spec().pool().resource_slice_count();
  pool.is_incomplete = expected > 0 && expected != newest.slice_count;

  std::set<Symbol> names;
  for (const Slice* slice : pool.slices) {
    for (const Device& device : slice->devices()) {
      if (!names.insert(device.name).second && !pool.duplicate) pool.duplicate = device.name;
      if (!device.counters.empty()) pool.partitions[device.name] = &device;
    }
  }
}

NodeDevices DeviceInventory::ListDevicesOn(NodeId id) {
  const Node& node = snapshot_.node(id);
  NodeDevices found{.pools = GatherPools(node),
                    .skips_broken_pools = skips_broken_pools_,
                    .stamp = ++last_stamp_};
  for (DevicePool& pool : found.pools) {
    Complete(pool);
    PoolUse& use = tables_->uses[pool.key];
    use.nodes.Insert(id);
    pool.use = &use;
    for (const Slice* slice : pool.slices) {
      for (std::size_t i = 0; i < slice->devices().size(); ++i) {
        found.devices.push_back(
            {&pool, slice, i,
             pool.key.copy || slice->devices()[i].reach.Includes(snapshot_.dictionary(), node)});
      }
    }
  }
  return found;
}

const NodeDevices& DeviceInventory::On(NodeId id) {
  const Node& node = snapshot_.node(id);
  const std::tuple key(node.name, node.labels, node.allocatable, node.slices);
  View& view = views_.Reach(id);
  if (view.devices.stamp == 0 || view.node != key) view = {key, ListDevicesOn(id)};
  return view.devices;
}

void DeviceInventory::Count(const DeviceAllocation& allocation, int sign) {
  for (const AllocatedDevice& device : allocation.devices) {
    if (device.admin_access) continue;
    PoolUse& pool = tables_->uses[device.pool];
    DeviceUse& use = pool.devices[device.device];
    (device.is_shared ? use.sharers : use.holders) += sign;
    for (const auto& [capacity, amount] : device.shares)
      use.consumed[capacity] += sign > 0 ? amount : Quantity() - amount;
    if (use.sharers == 0 && use.holders == 0) pool.devices.erase(device.device);

    for (const NodeId node : pool.nodes) {
      if (!views_.Has(node) || views_[node].devices.stamp == 0) continue;
      views_[node].devices.stamp = ++last_stamp_;
      use_versions_.resize(std::max(use_versions_.size(), WordOf(node) + 1));
      ++use_versions_[WordOf(node)];
    }
  }
}

void DeviceInventory::ForgetSlices() {
  views_.clear();
  slice_objects_.reset();
  tables_->newest.clear();
  ++resets_;
}

void DeviceInventory::SkipBrokenPools() {
  if (!std::exchange(skips_broken_pools_, true)) ForgetSlices();
}

}  // namespace plimsoll
