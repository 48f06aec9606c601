#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/ids.h>

namespace plimsoll {

// One value of a topology key: a zone, say, or a host.
using DomainId = Id<struct DomainTag>;

// Which domain of one key each node is in.
class Topology {
 public:
  // `value` is none for a node that lacks the key.
  void AddNode(NodeId node, Symbol value);

  // A domain's id is used again once its last node has gone, so that in a long simulation tallies
  // keep to the size of the cluster, and do not grow with every host that it ever had.
  void RemoveNode(NodeId node);

  // None if the node lacks the key.
  DomainId Of(NodeId node) const { return domain_of_[node]; }
  // The nodes that have the key.
  const NodeSet& labelled() const { return labelled_; }
  // Every DomainId is below it.
  std::size_t id_count() const { return domains_.size(); }

 private:
  struct Domain {
    Symbol value;
    int nodes = 0;
  };

  DomainId NewDomain(Symbol value);

  IdVector<DomainId, Domain> domains_;
  // A stack, so that undoing a trial gives each domain its id back. A tally that has sat out a
  // Snapshot::UnscoredTrial depends on that.
  std::vector<DomainId> unused_;
  absl::flat_hash_map<Symbol, DomainId> by_value_;
  IdVector<NodeId, DomainId> domain_of_;
  NodeSet labelled_;
};

}  // namespace plimsoll
