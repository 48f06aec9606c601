#pragma once

#include <map>
#include <set>
#include <string>

#include <plimsoll/cluster/catalog.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/planning.h>

namespace plimsoll {

// The machines that a pod may be moved to. No constraint has to say so, but an image may be built
// for one architecture, and a workload may not bear interruptions.
struct Habit {
  std::set<std::string> architectures;  // These two are empty for any.
  std::set<std::string> gpu_models;
  bool on_demand = false;
  bool spot = false;

  bool Allows(const InstanceType& type, bool as_spot) const;

  friend auto operator<=>(const Habit&, const Habit&) = default;
};

// What each workload runs on today.
class Habits {
 public:
  // It comes before any change. The arguments outlive it.
  Habits(const Snapshot& snapshot, const OptimizeQuestion& question);

  // A replica that is on demand stays so, even if others of its workload are on spot.
  Habit Of(PodId pod) const;

 private:
  std::string OwnerOf(PodId pod) const;

  const Snapshot& snapshot_;
  const OptimizeQuestion& question_;
  std::map<std::string, Habit> by_owner_;
  IdSet<PodId> on_demand_;
};

// Its family stands in where a catalog names no model.
std::string GpuModelOf(const InstanceType& type);
// By the catalog, or else by its label. Empty if neither says.
std::string GpuModelOf(const Cluster& cluster, const Node& node);

// "m6i" for m6i.large and "n2" for n2-standard-4, unless the catalog says.
std::string FamilyOf(const InstanceType& type);

}  // namespace plimsoll
