#pragma once

#include <string>
#include <vector>

#include <plimsoll/cluster/cluster.h>

// The way from a pod to its claims, and on to their volumes and classes.
namespace plimsoll {

struct PodClaim {
  std::string name;
  bool ephemeral = false;
  ObjectKey key;
  const Claim* claim = nullptr;  // Null if it does not exist.
};

// In the order of `spec.volumes`.
std::vector<PodClaim> ClaimsOf(const Cluster& cluster, const Pod& pod);

// These two are null if there is none.
inline const Volume* VolumeOf(const Objects& objects, const Claim& claim) {
  return objects.FindModel<Volume>({Kind::kPersistentVolume, symbols::kEmpty, claim.volume_name});
}

inline const StorageClass* ClassOf(const Objects& objects, const Claim& claim) {
  return objects.FindModel<StorageClass>(
      {Kind::kStorageClass, symbols::kEmpty, claim.storage_class});
}

// Whether it gets its volume only once a pod that uses it has a node.
inline bool IsDelayed(const Objects& objects, const Claim& claim) {
  const StorageClass* storage_class = claim.volume_name ? nullptr : ClassOf(objects, claim);
  return storage_class != nullptr && storage_class->waits_for_consumer;
}

}  // namespace plimsoll
