#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <plimsoll/engine/scaleup/balancing.h>
#include <plimsoll/predicates/misfit.h>

// The reasons behind one loop of the autoscaler, kept only for whoever asks.
namespace plimsoll {

// Why a group cannot grow at all.
struct Obstacle {
  enum class Type : std::uint8_t {
    kNone,
    kNoTemplate,
    kAtMaximum,
    kUnhealthy,
    kClusterUnhealthy,
    kCannotBoot,
    kLimit,
  };

  Type type = Type::kNone;
  std::string_view flag;  // For kLimit.

  explicit operator bool() const { return type != Type::kNone; }
};

// Whether a new node of one group would help one pod: it does if both are empty.
struct Prospect {
  NodeGroupId group;
  Node node;  // The template.
  Obstacle obstacle;
  Misfit misfit;
};

struct GroupReport {
  Obstacle obstacle;
  Symbol template_member;
  int candidate_count = 0;  // The pods that fit a new node, each alone.
  int node_count = 0;       // With `pods`, its option; 0 if it has none.
  PodList pods;
  bool chosen = false;
  // The expander that dropped it, or that left it as the only one; and what that made of it.
  std::string decided_by;
  std::string measure;
  bool balanced = false;      // It shares the chosen group's increase.
  std::string dissimilarity;  // Or why not, if balancing is on.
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
  struct Stranded {
    PodList pods;
    std::vector<Prospect> prospects;
  };

  Outcome outcome = Outcome::kNoPods;
  int unschedulable_count = 0;  // Before the first stage.
  std::vector<Stage> stages;
  PodList too_young;
  IdVector<NodeGroupId, GroupReport> groups;
  std::vector<Stranded> stranded;
  std::string_view capped_by;  // The flag that cut the chosen option's node count, if one did.
  bool for_min_size = false;   // The increases are to reach minimum sizes.
  std::vector<Increase> increases;
};

}  // namespace plimsoll
