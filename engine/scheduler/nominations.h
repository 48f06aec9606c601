#pragma once

#include <map>
#include <vector>

#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

// Pending pods that preemption has already made room for. Their room is not to be had by a pod of
// the same or a lower priority, which must fit such a node both with them and without.
class Nominations {
 public:
  explicit Nominations(Snapshot& snapshot) : Nominations(snapshot, snapshot.pending_pods()) {}
  // Only those of these pending pods.
  Nominations(Snapshot& snapshot, const IdSet<PodId>& pods);

  void Add(PodId pod, NodeId node) {
    nodes_.Insert(node);
    nominees_[node].push_back(pod);
  }

  bool HasNominees(NodeId node) const { return nodes_.Contains(node); }

  // As PodFit's.
  Word Keep(const PodFit& fit, PodId pod, std::size_t word, Word nodes) const;
  std::vector<Failure> Diagnose(const PodFit& fit, PodId pod, std::size_t word, Word nodes) const;

  // Binds the node's nominees that `pod` must leave room for. Call it inside a trial.
  void Seat(PodId pod, NodeId node) const;

 private:
  bool FitsBesideNominees(const PodFit& fit, PodId pod, NodeId node) const;

  Snapshot& snapshot_;
  NodeSet nodes_;
  std::map<NodeId, PodList> nominees_;
};

}  // namespace plimsoll
