#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <plimsoll/base/registry.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

using Score = std::int64_t;
inline constexpr Score kMaxScore = 100;

// A scheduler plugin that says where a pod had best run. It belongs to one snapshot.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // Sets each of `scores`, which start at 0, to that node's: from 0 to kMaxScore. `nodes` are
  // those that the pod fits, and there is at least one.
  virtual void ScoreNodes(PodId pod, std::span<const NodeId> nodes, std::span<Score> scores) = 0;
};

// What a scheduler profile changes about scoring.
struct ScoreOptions {
  enum class Strategy : std::uint8_t { kLeastAllocated, kMostAllocated, kRequestedToCapacityRatio };

  struct WeightedResource {
    ResourceId resource;
    int weight = 1;
  };
  struct Point {
    Score utilization = 0;
    Score score = 0;  // Out of kMaxScore.
  };

  Strategy strategy = Strategy::kLeastAllocated;
  std::vector<WeightedResource> fit_resources = {{kCpu}, {kMemory}};
  std::vector<Point> ratio_shape;
  std::vector<WeightedResource> balanced_resources = {{kCpu}, {kMemory}};

  int hard_pod_affinity_weight = 1;
  bool ignore_preferred_terms_of_existing_pods = false;

  bool system_spread = true;  // `default_spread` is still the built-in one.
  std::vector<SpreadConstraint> default_spread = {
      {.required = false, .topology_key = symbols::kHostname, .max_skew = 3},
      {.required = false, .topology_key = symbols::kZone, .max_skew = 5}};

  std::vector<NodePreference> added_preferences;
};

struct ScorerPlugin {
  int default_weight = 1;
  std::function<std::unique_ptr<Scorer>(Snapshot&, const ScoreOptions&)> make;
};

// Chooses among several nodes that share the highest score. Null draws one, as kube-scheduler does.
using TieBreak = std::function<NodeId(const Snapshot&, PodId, std::span<const NodeId> tied)>;

using ScorerRegistry = Registry<ScorerPlugin>;

// kube-scheduler's default score plugins, with its weights.
ScorerRegistry DefaultScorers();

}  // namespace plimsoll
