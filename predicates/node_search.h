#pragma once

#include <cstdint>
#include <vector>

#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// The autoscaler's search: round the list of nodes, from after the one that it last found.
//
// While it is asked about like fits, it remembers the nodes that binding more pods cannot open, so
// a run of n replicas over m nodes costs about n + m / 64 steps and not n x m. Call Restart after
// anything but a bind has changed the snapshot or `among`.
class NodeSearch {
 public:
  // `among` outlives it.
  explicit NodeSearch(const NodeSet& among) : among_(among) {}

  // None if the pod fits none of the nodes.
  NodeId Next(const PodFit& fit);

  void Restart() { likeness_ = 0; }

 private:
  struct Candidates {
    Word open = 0;
    bool sifted = false;  // `open` has passed the fixed checks, and once the narrowing ones.
  };

  void Begin(const PodFit& fit);
  NodeId FirstIn(const PodFit& fit, std::size_t word, Word mask);

  const NodeSet& among_;
  std::uint64_t likeness_ = 0;
  std::size_t first_word_ = 0;
  std::vector<Candidates> words_;  // From `first_word_` on.
  std::size_t start_ = 0;          // A node's index.
};

}  // namespace plimsoll
