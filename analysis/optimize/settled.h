#pragma once

#include <map>
#include <string>

#include <plimsoll/analysis/questions.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/proto/results.pb.h>

// What `optimize` and `savings` compare settled clusters by.
namespace plimsoll {

struct Settled {
  Cluster cluster;
  results::Plan plan;  // The plan that led to it.

  double cost() const { return plan.cost().hourly_after(); }
};

// The pending pods of each workload or bare pod. Those of DaemonSets do not count.
std::map<std::string, int> PendingByOwner(const Cluster& cluster);

// The same, but only as far as `after` has more than `before`.
std::map<std::string, int> NewlyPending(const Cluster& before, const Cluster& after);

// Whether a node group has Windows nodes, whose prices and images Plimsoll does not know.
bool HasWindowsGroups(const Cluster& cluster);

// The allocatable CPU, in millicores, of spot nodes and of Arm nodes. Not every workload can run on
// those.
struct SpecialCapacity {
  double spot = 0;
  double arm = 0;
};

SpecialCapacity SpecialCapacityOf(const Cluster& cluster);

// Untainted spot and Arm nodes take any pod, so an autoscaler can save by buying more of them.
// Returns the --allow- flags that growing from `before` to `after` needs and the question lacks.
std::string MissingAllowance(SpecialCapacity before, SpecialCapacity after,
                             const OptimizeQuestion& question);

}  // namespace plimsoll
