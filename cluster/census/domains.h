#pragma once

#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

// One value of a topology key: a zone, say, or a host.
using DomainId = Id<struct DomainTag>;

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
  explicit Domains(DomainScope scope) : scope_(std::move(scope)) {}

  void AddNode(const Dictionary& dictionary, NodeId id, const Node& node);
  void RemoveNode(NodeId id);

  // None if the node lacks the key. A node has its domain whether or not it counts.
  DomainId Of(NodeId node) const { return domain_of_[node]; }
  bool Counts(NodeId node) const { return counting_.Contains(node); }
  // The nodes that have the key.
  const NodeSet& labelled() const { return labelled_; }
  // How many domains have a node that counts.
  int size() const { return size_; }

 private:
  bool ShouldCount(const Dictionary& dictionary, const Node& node) const;

  DomainScope scope_;
  absl::flat_hash_map<Symbol, DomainId> by_value_;
  IdVector<NodeId, DomainId> domain_of_;
  IdVector<DomainId, int> counting_nodes_;
  NodeSet labelled_;
  NodeSet counting_;
  int size_ = 0;
};

}  // namespace plimsoll
