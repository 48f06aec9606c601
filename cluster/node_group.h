#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cluster/labels.h>
#include <plimsoll/cluster/node.h>

namespace plimsoll {

// Nodes that the autoscaler adds to and removes from together. Its members say so: Node::group.
struct NodeGroup {
  static constexpr int kAssumedMaxSize = 1000;

  std::string name;
  std::string provider_name;  // The autoscaler's name for it; empty if unknown.
  std::string likely_name;    // That name as far as the provider's habits give it away.
  LabelSet member_labels;     // Every member has these.

  int min_size = 0;
  int max_size = kAssumedMaxSize;
  bool max_is_assumed = true;
  int size = 0;  // The target: above the number of members while nodes are on their way.

  // What the autoscaler believes about a new node when no member tells it.
  std::optional<Node> belief;
  // What is different about the nodes that really boot. Labels and resources override one by one;
  // taints, if there are any, replace.
  Node reality;
  std::vector<Symbol> zones;  // Where its nodes boot.

  std::optional<double> hourly_price;
  bool spot = false;
  bool deleted = false;  // By a change. It keeps its place, so that ids stay good.
};

}  // namespace plimsoll
