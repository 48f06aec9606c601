#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/random.h>
#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// The autoscaler's search for a node that has room already.
//
// It takes the first fit in a list of nodes that it rebuilds from a hash map after each bind, so
// pods scatter over all the nodes that fit. Going round the nodes in order instead would crowd the
// first ones of each group, and on 5,000 nodes asks for 3% more than the real one. Here the words
// of the set are tried from a random place in a shuffled order, and each word's nodes take turns.
//
// Only binds may change the snapshot while it is in use.
class ScatteredSearch {
 public:
  // `among` outlives it.
  ScatteredSearch(const NodeSet& among, std::uint64_t seed);

  // None if the pod fits none of the nodes.
  NodeId Next(const PodFit& fit);

 private:
  struct Stop {
    std::size_t word = 0;
    Word unvisited = ~Word{0};  // The nodes after the one that it last gave.
  };

  IdSet<Id<Stop>>& FullStopsOf(const PodFit& fit);

  const NodeSet& among_;
  Random random_;
  std::vector<Stop> stops_;
  absl::flat_hash_map<std::uint64_t, IdSet<Id<Stop>>> full_stops_;  // By the fit's serial.
};

}  // namespace plimsoll
