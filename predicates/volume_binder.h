#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <plimsoll/cluster/claims.h>

namespace plimsoll {

// The volumes that an unbound claim could be given on the right node, smallest first.
std::vector<const Object*> SuitableVolumes(const Cluster& cluster, const ObjectKey& key,
                                           const Claim& claim);

// Finds, node by node, the volumes for those of a pod's claims that wait for their first consumer.
// Good until an Object changes.
class VolumeBinder {
 public:
  enum class Outcome : std::uint8_t { kServed, kNoVolume, kNoStorage };

  struct Choice {
    ObjectKey claim;
    const Object* volume = nullptr;  // Null: one will be provisioned.
  };

  struct Plan {
    Outcome outcome = Outcome::kServed;
    std::vector<Choice> choices;
  };

  VolumeBinder(const Cluster& cluster, const std::vector<PodClaim>& claims);

  bool HasWork() const { return !needs_.empty(); }
  Plan PlanFor(const Node& node) const;

 private:
  struct Need {
    ObjectKey key;
    const Claim* claim;
    const StorageClass* storage_class;
    std::vector<const Object*> volumes;
    // The pools that are large enough, if the class's driver reports its capacity.
    std::optional<std::vector<SelectorId>> pools;
  };

  std::optional<std::vector<SelectorId>> SuitablePools(const Claim& claim, Symbol driver) const;
  Outcome Provision(const Need& need, const Node& node) const;

  const Cluster& cluster_;
  std::vector<Need> needs_;  // Smallest first.
};

}  // namespace plimsoll
