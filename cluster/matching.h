#pragma once

#include <plimsoll/cluster/cluster.h>

// What selects which nodes and pods.
namespace plimsoll {

// A node's value for a label, or its name for symbols::kNodeName. None if it lacks the label.
inline Symbol LabelOf(const Dictionary& dictionary, const Node& node, Symbol key) {
  if (key == symbols::kHostname) return node.hostname;
  if (key == symbols::kNodeName) return node.name;
  return dictionary[node.labels].Get(key);
}

// By the label's present name, or else its old one. None if it has neither.
Symbol ZoneOf(const Dictionary& dictionary, const Node& node);
Symbol InstanceTypeOf(const Dictionary& dictionary, const Node& node);

bool Matches(const Dictionary& dictionary, const Selector& selector, const Node& node);
bool Matches(const Dictionary& dictionary, const NodeSelection& selection, const Node& node);
// Whether it can tell apart nodes that share their `labels`.
bool ReadsNames(const NodeSelection& selection);

bool Matches(const Cluster& cluster, const PodMatcher& matcher, const Cohort& cohort);

// Whether a DaemonSet with pods of this shape wants one on the node. Room is not looked at.
bool WantsDaemon(const Dictionary& dictionary, const Shape& shape, const Node& node);

}  // namespace plimsoll
