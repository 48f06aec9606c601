#pragma once

#include <map>
#include <set>
#include <string>

#include <plimsoll/analysis/questions.h>
#include <plimsoll/cloud/catalog.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The instance types that a pod may be moved to. A pod spec rarely says so, but an image may be
// built for only one architecture, and a workload may not tolerate spot interruptions.
struct AllowedTypes {
  // If this set or the next is empty, any value is allowed.
  std::set<std::string> architectures;
  std::set<std::string> gpu_models;
  bool on_demand = false;
  bool spot = false;
  // Whether it may have a type that HasOtherAccelerators.
  bool accelerators = false;

  bool Allows(const InstanceType& type, bool as_spot) const;

  friend auto operator<=>(const AllowedTypes&, const AllowedTypes&) = default;
};

// Derives each pod's allowed types from the nodes that its workload runs on today.
class AllowedTypesIndex {
 public:
  // `origin` is the cluster as it was read. Construct this before changing the snapshot. It and the
  // question must outlive this object.
  AllowedTypesIndex(const Snapshot& snapshot, const Cluster& origin,
                    const OptimizeQuestion& question);

  // A replica on an on-demand node stays on demand, even if other replicas run on spot.
  AllowedTypes Of(PodId pod) const;

 private:
  const Snapshot& snapshot_;
  const OptimizeQuestion& question_;
  std::map<std::string, AllowedTypes> by_owner_;
  IdSet<PodId> on_demand_;
  bool names_accelerators_ = false;
};

// Whether the type has accelerators that are not GPUs: Inferentia, Trainium, FPGAs or TPUs.
bool HasOtherAccelerators(const InstanceType& type);

// Falls back to the instance family if the catalog names no GPU model.
std::string GpuModelOf(const InstanceType& type);
// Takes the model from the catalog, or else from the node's GPU label. Empty if neither has it.
std::string GpuModelOf(const Cluster& cluster, const Node& node);

// Goes by the node's label, or else by the catalog.
bool IsArm(const Cluster& cluster, const Node& node);

// The catalog's family, or else the start of the name: "m6i" for m6i.large, "n2" for n2-standard-4.
std::string FamilyOf(const InstanceType& type);

}  // namespace plimsoll
