#pragma once

#include <string>
#include <vector>

#include <plimsoll/cluster/cluster.h>

// Look-ups from a pod to its PersistentVolumeClaims, and on to their volumes and StorageClasses.
namespace plimsoll {

struct PodClaim {
  std::string name;
  bool ephemeral = false;
  ObjectKey key;
  const Claim* claim = nullptr;  // Null if it does not exist.
};

// Returns the pod's claims, in the order of `spec.volumes`.
std::vector<PodClaim> ClaimsOf(const Cluster& cluster, const Pod& pod);

// These two return null if the claim has no such volume or class in the cluster.
inline const Volume* VolumeOf(const Objects& objects, const Claim& claim) {
  return objects.FindModel<Volume>({Kind::kPersistentVolume, symbols::kEmpty, claim.volume_name});
}

inline const StorageClass* ClassOf(const Objects& objects, const Claim& claim) {
  return objects.FindModel<StorageClass>(
      {Kind::kStorageClass, symbols::kEmpty, claim.storage_class});
}

// Whether the volume belongs, or has belonged, to another claim than this one.
inline bool IsOfAnotherClaim(const Volume& volume, const ObjectKey& claim) {
  return volume.released || (volume.claim_name && (volume.claim_name != claim.name ||
                                                   volume.claim_namespace != claim.namespace_name));
}

// The default StorageClass, or the newest if several are marked as default. Null if none is.
const Object* DefaultStorageClass(const Objects& objects);

// Whether the claim has no volume yet and its class has the mode WaitForFirstConsumer.
inline bool IsDelayed(const Objects& objects, const Claim& claim) {
  const StorageClass* storage_class = claim.volume_name ? nullptr : ClassOf(objects, claim);
  return storage_class != nullptr && storage_class->waits_for_consumer;
}

}  // namespace plimsoll
