#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/predicates/claim_obstacles.h>
#include <plimsoll/predicates/obstacles.h>
#include <plimsoll/proto/storage.pb.h>

namespace plimsoll {
namespace {

std::string ClassesThatExist(const Cluster& cluster) {
  std::vector<std::string> names;
  for (const Object* each : cluster.objects.OfKind(Kind::kStorageClass))
    names.push_back(each->metadata->name());
  return names.empty() ? "the input has no StorageClass" : "the cluster has " + ListOf(names, 3);
}

// Completes "waits for its claim data, which ...".
std::string WhyUnbound(const Cluster& cluster, const Object& object) {
  const Dictionary& dictionary = cluster.dictionary;
  const auto& claim = object.Get<Claim>();
  if (claim.volume_name) {
    std::string_view state = "and there is none";
    if (const Volume* volume = VolumeOf(cluster.objects, claim)) {
      state = IsOfAnotherClaim(*volume, object.key) ? "which belongs to another claim"
                                                    : "and is not bound to it yet";
    }
    return fmt::format("names the PersistentVolume {}, {}", dictionary[claim.volume_name], state);
  }
  const std::string_view name = dictionary[claim.storage_class];
  if (name.empty() && object.As<kube::PersistentVolumeClaim>().spec().has_storage_class_name())
    return "has an empty storageClassName, and is bound to no existing PersistentVolume";
  if (name.empty()) {
    const Object* fallback = DefaultStorageClass(cluster.objects);
    return fallback != nullptr
               ? fmt::format("names no StorageClass, and has not been given the default, {}, yet",
                             fallback->metadata->name())
               : fmt::format("names no StorageClass, and none is the default ({})",
                             ClassesThatExist(cluster));
  }
  const StorageClass* storage_class = ClassOf(cluster.objects, claim);
  if (storage_class == nullptr) {
    return fmt::format("names the StorageClass {}, and there is none of that name ({})", name,
                       ClassesThatExist(cluster));
  }
  if (storage_class->driver) {
    return fmt::format("has not got a volume of the StorageClass {} from {} yet", name,
                       dictionary[storage_class->driver]);
  }
  return fmt::format("needs a free PersistentVolume of {}, since the StorageClass {} makes none",
                     claim.size.ToString(), name);
}

}  // namespace

Obstacle VolumeObstacle(const Dictionary& dictionary, const NodeSelection& reach, const Node& node,
                        Symbol claim) {
  return LabelObstacle(dictionary, reach, node,
                       fmt::format(" for the volume of its claim {}", dictionary[claim]));
}

Obstacle UnboundClaimObstacle(const Cluster& cluster, const ObjectKey& key) {
  return {fmt::format("waits for its claim {}, which {}", cluster.dictionary[key.name],
                      WhyUnbound(cluster, *cluster.objects.Find(key)))};
}

Obstacle UnservedClaimObstacle(const Cluster& cluster, const ObjectKey& key, const Node& node) {
  const Dictionary& dictionary = cluster.dictionary;
  const Claim& claim = *cluster.objects.FindModel<Claim>(key);
  const std::string_view name = dictionary[key.name];
  if (claim.selected_node && claim.selected_node != node.name) {
    return {fmt::format("may run only on {}, where the volume of its claim {} is being provisioned",
                        dictionary[claim.selected_node], name)};
  }
  const StorageClass& storage_class = *ClassOf(cluster.objects, claim);
  const std::string_view class_name = dictionary[claim.storage_class];
  const NodeSelection& topologies = dictionary[storage_class.topologies];
  if (storage_class.driver && !Matches(dictionary, topologies, node)) {
    return LabelObstacle(dictionary, topologies, node,
                         fmt::format(" for its claim {}, by the allowedTopologies of the "
                                     "StorageClass {}",
                                     name, class_name));
  }
  return {fmt::format("needs {} of the StorageClass {} for its claim {}", claim.size.ToString(),
                      class_name, name),
          storage_class.driver
              ? "has no CSIStorageCapacity that large"
              : "has no free PersistentVolume that suits it, and the class provisions none"};
}

}  // namespace plimsoll
