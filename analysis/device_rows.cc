#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <plimsoll/analysis/device_rows.h>
#include <plimsoll/devices/availability.h>
#include <plimsoll/devices/device_manager.h>
#include <plimsoll/devices/qualified_name.h>

namespace plimsoll {
namespace {

// Finds the median CPU and memory that pods request for each device that they hold.
class TypicalNeed {
 public:
  void Add(const Shape& shape, std::int64_t devices) {
    if (devices <= 0) return;
    cpu_.push_back(AmountOf(shape.requests, kCpu) / devices);
    memory_.push_back(AmountOf(shape.requests, kMemory) / devices);
  }

  CpuAndMemory Median() { return {MedianOf(cpu_), MedianOf(memory_)}; }

 private:
  static std::int64_t MedianOf(std::vector<std::int64_t>& values) {
    if (values.empty()) return 0;
    const auto middle = values.begin() + ((std::ssize(values) - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
  }

  std::vector<std::int64_t> cpu_;
  std::vector<std::int64_t> memory_;
};

int CountStranded(const Snapshot& snapshot, NodeId node, std::int64_t free, CpuAndMemory need) {
  std::int64_t usable = free;
  for (const auto& [resource, amount] : {Amount{kCpu, need.cpu}, Amount{kMemory, need.memory}}) {
    if (amount > 0)
      usable =
          std::clamp<std::int64_t>(snapshot.columns().Free(node, resource) / amount, 0, usable);
  }
  return static_cast<int>(free - usable);
}

void ShowPluginGpus(const Snapshot& snapshot, results::Show& result) {
  const Dictionary& dictionary = snapshot.dictionary();
  for (const ResourceId resource : IdRange<ResourceId>(dictionary.resource_count())) {
    const std::string_view name = dictionary[resource];
    if (!name.ends_with("/gpu") && !name.starts_with("nvidia.com/mig-")) continue;
    const auto allocatable = [&](NodeId node) {
      return AmountOf(dictionary[snapshot.node(node).allocatable], resource);
    };
    std::vector<NodeId> nodes = snapshot.nodes().ToVector();
    std::erase_if(nodes, [&](NodeId node) { return allocatable(node) == 0; });
    if (nodes.empty()) continue;
    TypicalNeed typical;
    for (const Pod& pod : snapshot.cluster().pods) {
      if (pod.IsActive())
        typical.Add(dictionary.ShapeOf(pod.cohort),
                    AmountOf(dictionary.ShapeOf(pod.cohort).requests, resource));
    }
    const CpuAndMemory need = typical.Median();
    results::Show::Devices& row = *result.add_devices();
    row.set_driver(std::string(name));
    for (const NodeId node : nodes) {
      const std::int64_t free = std::max<std::int64_t>(snapshot.columns().Free(node, resource), 0);
      row.set_count(row.count() + static_cast<int>(allocatable(node)));
      row.set_free_count(row.free_count() + static_cast<int>(free));
      row.set_stranded_count(row.stranded_count() + CountStranded(snapshot, node, free, need));
    }
    row.set_in_use_count(row.count() - row.free_count());
  }
}

std::string ModelOf(const ListedDevice& listed) {
  const std::string& driver = listed.slice->spec().driver();
  std::string model;
  for (const std::string_view name : {"productName", "profile"}) {
    if (const auto* found =
            FindQualified(listed.device().source->attributes(), driver, {driver, name}))
      model.append(model.empty() ? "" : " ").append(found->value().text());
  }
  return model;
}

// By driver, from the pods that hold its devices. A shared claim counts for its first pod.
std::map<Symbol, CpuAndMemory> TypicalNeeds(const Snapshot& snapshot) {
  std::map<std::pair<Symbol, PodId>, std::int64_t> held;
  for (const Object* object : snapshot.objects().OfKind(Kind::kResourceClaim)) {
    const DeviceClaim& claim = ClaimOf(*object);
    if (!claim.allocation || claim.users.empty()) continue;
    for (const AllocatedDevice& device : claim.allocation->devices) {
      if (!device.admin_access) ++held[{device.pool.driver, claim.users.front()}];
    }
  }
  std::map<Symbol, TypicalNeed> typical;
  for (const auto& [holder, count] : held)
    typical[holder.first].Add(snapshot.shape(holder.second), count);
  std::map<Symbol, CpuAndMemory> needs;
  for (auto& [driver, each] : typical) needs[driver] = each.Median();
  return needs;
}

void ShowSliceDevices(Snapshot& snapshot, DeviceInventory& inventory, results::Show& result) {
  std::map<Symbol, CpuAndMemory> needs = TypicalNeeds(snapshot);
  std::map<std::pair<std::string, std::string>, results::Show::Devices> rows;
  std::set<const Device*> seen;  // Of those that several nodes reach.
  const DeviceOption any;
  for (const NodeId node : snapshot.nodes()) {
    std::map<std::pair<results::Show::Devices*, Symbol>, int> free_here;
    for (const ListedDevice& listed : inventory.On(node).devices) {
      if (!listed.is_reached || (!listed.pool->is_local && !seen.insert(&listed.device()).second))
        continue;
      results::Show::Devices& row = rows[{listed.slice->spec().driver(), ModelOf(listed)}];
      row.set_count(row.count() + 1);
      if (listed.use() != nullptr) {
        row.set_in_use_count(row.in_use_count() + 1);
      } else if (Pick pick{&listed, 0, &any};
                 WhyUnavailable(pick, {}, snapshot.dictionary()) == UnavailableReason::kNone) {
        row.set_free_count(row.free_count() + 1);
        if (listed.pool->is_local) ++free_here[{&row, listed.slice->driver()}];
      }
    }
    for (const auto& [of, free] : free_here)
      of.first->set_stranded_count(of.first->stranded_count() +
                                   CountStranded(snapshot, node, free, needs[of.second]));
  }
  for (auto& [key, row] : rows) {
    row.set_driver(key.first);
    row.set_model(key.second);
    *result.add_devices() = std::move(row);
  }
}

}  // namespace

void ShowDevices(Snapshot& snapshot, results::Show& result) {
  ShowPluginGpus(snapshot, result);
  TrackDevices(snapshot);
  if (auto* manager = snapshot.IfAttached<DeviceManager>())
    ShowSliceDevices(snapshot, manager->inventory(), result);
}

}  // namespace plimsoll
