#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/predicates/misfit.h>

namespace plimsoll {

// What the scheduler makes of one pending pod, alone, against the cluster as it stands.
struct Judgement {
  struct NodeMisfit {
    NodeId node;
    Misfit misfit;
  };

  std::vector<NodeId> fitting;
  std::vector<PluginScores> scores;  // Of `fitting`.
  NodeId best;                       // The first with the highest total; none if none fits.

  // These three are for a pod that fits nowhere.
  std::string message;
  std::optional<Preemption> preemption;
  std::optional<NodeMisfit> nearest_miss;

  std::vector<NodeMisfit> misfits;  // Of every other node, if asked for.
};

Judgement Judge(Snapshot& snapshot, Scheduler& scheduler, const Nominations& nominations, PodId pod,
                bool per_node);

}  // namespace plimsoll
