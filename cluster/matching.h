#pragma once

#include <set>

#include <plimsoll/cluster/cluster.h>

// Matches selectors against nodes and pods.
namespace plimsoll {

// A node's value for a label, or its name for symbols::kNodeName. None if it lacks the label.
inline Symbol LabelOf(const Dictionary& dictionary, const Node& node, Symbol key) {
  if (key == symbols::kHostname) return node.hostname;
  if (key == symbols::kNodeName) return node.name;
  return dictionary[node.labels].Get(key);
}

// These two read the stable label, or else its deprecated beta form. None if the node has neither.
Symbol ZoneOf(const Dictionary& dictionary, const Node& node);
Symbol InstanceTypeOf(const Dictionary& dictionary, const Node& node);

bool Matches(const Dictionary& dictionary, const Requirement& requirement, const Node& node);
bool Matches(const Dictionary& dictionary, const Selector& selector, const Node& node);
bool Matches(const Dictionary& dictionary, const NodeSelection& selection, const Node& node);
// Whether the selection tests a node's name or hostname, which are not part of Node::labels.
bool ReadsNames(const NodeSelection& selection);

bool Matches(const Cluster& cluster, const PodMatcher& matcher, const Cohort& cohort);

// Whether a DaemonSet with pods of this shape should run one on the node. Ignores resources.
bool WantsDaemon(const Dictionary& dictionary, const Shape& shape, const Node& node);

// The label keys in the node selector and the required node affinity of any pod.
std::set<Symbol> LabelsThatPodsRequire(const Dictionary& dictionary);

// Whether the node has a Ready condition that is not True.
bool IsNotReady(const Dictionary& dictionary, const Node& node);

// Whether the node's kubelet has stopped reporting, in the input or through a failure.
bool IsUnreachable(const Dictionary& dictionary, const Node& node);

}  // namespace plimsoll
