#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/config/planning.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/engine/timeline/targets.h>

// What can go wrong with nodes, and what that does to the workloads.
namespace plimsoll {

// Nodes that go down together.
struct FailureDomain {
  std::string name;
  NodeTargets targets;
  std::vector<NodeGroupId> sold_out;  // Groups that cannot boot either while it fails.
};

// One for each "node", each "zone", all "spot" nodes, or each value of the label `by`, in order of
// name. Throws InputError for a zone or a label that no node has.
std::vector<FailureDomain> FailureDomains(const Snapshot& snapshot, std::string_view by);

// What one failure has done, once the cluster has settled after it.
struct Damage {
  struct OfWorkload {
    int displaced = 0;
    int missing = 0;       // How many fewer of its pods run than before.
    bool guarded = false;  // A budget has paced its evictions.
  };

  std::map<std::string, OfWorkload> workloads;  // By WorkloadNameOf.
  int displaced = 0;
  int preempted = 0;
  int waiting = 0;
  int nodes_added = 0;
  PodList lost;
  std::vector<Ledger::Blockage> blockages;
};

// Strikes a cluster that is at rest, and lets it settle. Call it inside a Planner::Trial.
Damage Strike(Planner& planner, const FailureDomain& domain, Mishap mishap);

}  // namespace plimsoll
