#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/predicates/filter_status.h>

namespace plimsoll {

// The result of one scheduling attempt for a pending pod, against the cluster as it is now.
struct Judgement {
  struct NodeStatus {
    NodeId node;
    FilterStatus status;
  };

  std::vector<NodeId> fitting;
  std::vector<PluginScores> scores;  // For the nodes in `fitting`.
  NodeId best;                       // The first node with the highest score; none if no node fits.

  // These three are for a pod that fits nowhere.
  std::string message;
  std::optional<Preemption> preemption;
  std::optional<NodeStatus> nearest_miss;

  std::vector<NodeStatus> statuses;  // For each node that does not fit, if `per_node` is set.
};

// Why the node that comes nearest to fitting does not. Its `node` is none if the pod is rejected
// whatever the node. Absent if there are no nodes, or if the nearest fits.
std::optional<Judgement::NodeStatus> NearestMiss(Snapshot& snapshot, const PodFit& fit,
                                                 const Nominations& nominations, PodId pod);

Judgement Judge(Snapshot& snapshot, Scheduler& scheduler, const Nominations& nominations, PodId pod,
                bool per_node);

struct GangJudgement {
  std::string name;
  int minimum = 0;
  int fitting_count = 0;  // With those that are on nodes already.
  // Follows the gang's name: "starts only with 4 pods, and 3 fit; ...". Empty if it can start.
  std::string why;
};

GangJudgement JudgeGang(Snapshot& snapshot, Scheduler& scheduler, const Nominations& nominations,
                        const Gang& gang);

// Why the scheduler reaches no verdict on the pod, in words that follow its name. Empty if it does.
std::string WhyNoVerdict(const Snapshot& snapshot, const PodFit& fit, PodId pod);

}  // namespace plimsoll
