#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/engine/autoscaling/scale_up_info.h>

// What one loop of the autoscaler made of a node group. It is recorded for an explanation, and for
// the events of a simulation.
namespace plimsoll {

struct GroupReport {
  SkipReason skipped;
  Symbol template_member;
  int candidate_count = 0;  // How many pods would each fit an empty new node.
  int node_count = 0;       // With `pods`, the group's scale-up option; 0 if there is none.
  PodList pods;
  bool chosen = false;
  // The expander that rejected or chose this group, and its description of the group's option.
  std::string decided_by;
  std::string measure;
  bool balanced = false;      // It shares the chosen group's increase.
  std::string dissimilarity;  // Why it does not, if balancing is on.
};

struct LoopReport {
  enum class Outcome : std::uint8_t {
    kClusterUnhealthy,
    kNoPods,
    kMaxNodesTotal,
    kPodsTooNew,
    kNoOption,
    kChose,
  };
  struct Stage {
    std::string processor;
    PodList pods;
  };
  // An equivalence group that no node group can take.
  struct NoScaleUp {
    PodList pods;
    std::vector<PoolVerdict> verdicts;
  };

  // Set by the caller. Filling `no_scale_up` can take longer than the loop itself.
  bool wants_no_scale_up = true;

  Outcome outcome = Outcome::kNoPods;
  int unschedulable_count = 0;  // The number of pods before the first processor.
  std::vector<Stage> stages;
  PodList too_young;
  IdVector<NodeGroupId, GroupReport> groups;
  std::vector<NoScaleUp> no_scale_up;
  std::string_view capped_by;  // The flag that cut the chosen option's node count, if one did.
  bool for_min_size = false;   // The increases are to reach minimum sizes.
};

}  // namespace plimsoll
