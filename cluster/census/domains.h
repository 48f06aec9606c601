#pragma once

#include <tuple>
#include <vector>

#include <plimsoll/cluster/census/topology.h>
#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

// A topology key, and which nodes' pods count under it.
struct DomainScope {
  Symbol key;
  std::vector<Symbol> other_keys;  // A node counts only if it has these labels too,
  NodeSelectionId selection;       // matches this, unless it is none,
  TolerationsId tolerations;       // and has no taint that these fail to tolerate, unless none.
  auto Fields() const { return std::tie(key, other_keys, selection, tolerations); }
};

// The domains of one scope, kept up to date as nodes come and go.
class Domains {
 public:
  // `topology` is that of the scope's key, and hears of each node first.
  Domains(DomainScope scope, const Topology& topology)
      : scope_(std::move(scope)), topology_(topology) {}

  // False only if no node with the labels of this one counts, whatever its name and its taints.
  bool MayCountAlike(const Dictionary& dictionary, const Node& node) const;
  void AddNode(const Dictionary& dictionary, NodeId id, const Node& node);
  void RemoveNode(NodeId id);

  const Topology& topology() const { return topology_; }
  bool Counts(NodeId node) const { return counting_.Contains(node); }
  // How many domains have a node that counts.
  int size() const { return size_; }

 private:
  bool ShouldCount(const Dictionary& dictionary, const Node& node) const;

  DomainScope scope_;
  const Topology& topology_;
  IdVector<DomainId, int> counting_nodes_;
  NodeSet counting_;
  int size_ = 0;
};

}  // namespace plimsoll
