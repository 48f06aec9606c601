#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/random.h>
#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// The autoscaler's search for a node that has room already.
//
// It takes the first fit in a list of nodes that it rebuilds from a hash map after each bind: a
// fixed shuffle, entered at a random place. Going round the nodes in order instead crowds the first
// ones of each group, and on 5,000 nodes asks for 3% more new ones than the real autoscaler.
//
// Only binds may change the snapshot while it is in use.
class ScatteredSearch {
 public:
  ScatteredSearch(const NodeSet& among, std::uint64_t seed);

  // None if the pod fits none of the nodes.
  NodeId Next(const PodFit& fit);

 private:
  // Some nodes of one word.
  struct Slice {
    std::size_t word;
    Word nodes;
  };

  std::vector<Slice>& OpenNodesOf(const PodFit& fit);
  NodeId NearestByWords(const PodFit& fit, std::vector<Slice>& open, std::size_t start) const;

  std::vector<Slice> among_;
  Random random_;
  std::vector<NodeId> order_;
  IdVector<NodeId, std::size_t> places_;  // In `order_`.
  // By a fit's likeness, the nodes that are not known to be closed to it for good.
  absl::flat_hash_map<std::uint64_t, std::vector<Slice>> open_;
};

}  // namespace plimsoll
