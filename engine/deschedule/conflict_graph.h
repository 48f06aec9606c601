#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace plimsoll::deschedule {

// Pods, and the pairs of them that anti-affinity forbids to stay as they are.
struct ConflictGraph {
  struct Vertex {
    std::int64_t priority = 0;
    bool evictable = true;
    // Part of a known way to resolve every conflict. Such a pod is evictable.
    bool evicted = false;
  };

  std::vector<Vertex> vertices;
  std::vector<std::pair<std::size_t, std::size_t>> edges;  // They may repeat, either way round.
};

struct Cover {
  std::vector<std::size_t> vertices;  // Lowest priority first.
  bool exact = true;
};

// Finding a least vertex cover is NP-hard, so only components of up to this many pods are searched.
inline constexpr std::size_t kMostSearchedVertices = 32;

// The fewest evictable pods that include one of each pair; and of such sets, the one whose highest
// priority is lowest, then its next highest, and so on. Where a component is too large to search,
// the answer may not be `exact`, but is no worse than the known way.
Cover FewestEvictions(const ConflictGraph& conflicts);

}  // namespace plimsoll::deschedule
