#include <plimsoll/cluster/matching.h>
#include <plimsoll/predicates/volume_binder.h>
#include <plimsoll/proto/storage.pb.h>

// Follows kubernetes/pkg/scheduler/framework/plugins/volumebinding/binder.go and
// kubernetes/staging/src/k8s.io/component-helpers/storage/volume/pv_helpers.go.

namespace plimsoll {

std::vector<const Object*> SuitableVolumes(const Cluster& cluster, const ObjectKey& key,
                                           const Claim& claim) {
  std::vector<const Object*> suitable;
  if (claim.selected_node) return suitable;  // Provisioning has begun.
  const Dictionary& dictionary = cluster.dictionary;
  const auto is_of_its_sort = [&](const Volume& volume) {
    return volume.storage_class == claim.storage_class && volume.capacity >= claim.size &&
           volume.volume_mode == claim.volume_mode && !volume.terminating && !volume.released;
  };
  for (const Object* object : cluster.objects.VolumesOf(key.namespace_name, key.name)) {
    if (is_of_its_sort(object->Get<Volume>())) return {object};
  }
  for (const Object* object : cluster.objects.VolumesOf(Symbol(), Symbol())) {
    const auto& volume = object->Get<Volume>();
    if (is_of_its_sort(volume) && volume.available &&
        (claim.access_modes & ~volume.access_modes) == 0 &&
        dictionary[claim.selector].Matches(dictionary[volume.labels])) {
      suitable.push_back(object);
    }
  }
  std::ranges::stable_sort(suitable, {},
                           [](const Object* object) { return object->Get<Volume>().capacity; });
  return suitable;
}

VolumeBinder::VolumeBinder(const Cluster& cluster, const std::vector<PodClaim>& claims)
    : cluster_(cluster) {
  for (const PodClaim& each : claims) {
    if (each.claim == nullptr || !IsDelayed(cluster.objects, *each.claim)) continue;
    const StorageClass* storage_class = ClassOf(cluster.objects, *each.claim);
    needs_.push_back({each.key, each.claim, storage_class,
                      SuitableVolumes(cluster, each.key, *each.claim),
                      SuitablePools(*each.claim, storage_class->driver)});
  }
  std::ranges::stable_sort(needs_, {}, [](const Need& need) { return need.claim->size; });
}

std::optional<std::vector<SelectorId>> VolumeBinder::SuitablePools(const Claim& claim,
                                                                   Symbol driver) const {
  const Object* described = cluster_.objects.Find({Kind::kCsiDriver, symbols::kEmpty, driver});
  if (described == nullptr || !described->As<kube::CSIDriver>().spec().storage_capacity()) {
    return std::nullopt;
  }
  std::vector<SelectorId> pools;
  for (const Object* object : cluster_.objects.OfKind(Kind::kCsiStorageCapacity)) {
    const auto& pool = object->Get<StorageCapacity>();
    if (pool.storage_class == claim.storage_class && pool.largest_volume >= claim.size) {
      pools.push_back(pool.nodes);
    }
  }
  return pools;
}

VolumeBinder::Outcome VolumeBinder::Provision(const Need& need, const Node& node) const {
  const Dictionary& dictionary = cluster_.dictionary;
  if (!need.storage_class->driver ||
      !Matches(dictionary, dictionary[need.storage_class->topologies], node)) {
    return Outcome::kNoVolume;
  }
  const auto serves = [&](SelectorId pool) { return Matches(dictionary, dictionary[pool], node); };
  return !need.pools || std::ranges::any_of(*need.pools, serves) ? Outcome::kServed
                                                                 : Outcome::kNoStorage;
}

VolumeBinder::Plan VolumeBinder::PlanFor(const Node& node) const {
  const Dictionary& dictionary = cluster_.dictionary;
  Plan plan;
  for (const Need& need : needs_) {
    if (need.claim->selected_node && need.claim->selected_node != node.name) {
      return {.outcome = Outcome::kNoVolume, .unserved = need.key};
    }
    const auto volume = std::ranges::find_if(need.volumes, [&](const Object* object) {
      return std::ranges::count(plan.choices, object, &Choice::volume) == 0 &&
             Matches(dictionary, dictionary[object->Get<Volume>().affinity], node);
    });
    if (volume != need.volumes.end()) {
      plan.choices.push_back({need.key, *volume});
    } else {
      plan.choices.push_back({need.key});
      if (plan.outcome != Outcome::kServed) continue;
      plan.outcome = Provision(need, node);
      plan.unserved = need.key;
    }
  }
  return plan;
}

}  // namespace plimsoll
