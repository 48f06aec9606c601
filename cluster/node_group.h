#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cluster/group_status.h>
#include <plimsoll/cluster/labels.h>
#include <plimsoll/cluster/node.h>

namespace plimsoll {

namespace kube {
class NodeGroup;
}

// Nodes that the autoscaler adds to and removes from together. Its members say so: Node::group.
struct NodeGroup {
  static constexpr int kAssumedMaxSize = 1000;

  // The autoscaler's flags of the same names, for this group alone.
  struct Overrides {
    std::optional<double> utilization_threshold;
    std::optional<double> gpu_utilization_threshold;
    std::optional<bool> ignore_daemon_sets_utilization;
    std::optional<Duration> unneeded_time;
    std::optional<Duration> unready_time;
    std::optional<Duration> max_node_provision_time;
  };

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
  // The last member that the autoscaler saw, with the pods that it started with. While the group
  // is empty, it goes by that and not by `belief`.
  std::optional<Node> last_member;
  std::vector<CohortId> last_member_pods;
  std::vector<Symbol> zones;  // Where its nodes boot.

  std::string instance_type;  // Empty unless its description names one.
  std::optional<double> hourly_price;
  bool spot = false;
  Overrides overrides;
  // All that the input says of it, from which the rest was compiled. May be null.
  std::shared_ptr<const kube::NodeGroup> description;
  std::optional<GroupStatus> reported;
  bool deleted = false;  // By a change. It keeps its place, so that ids stay good.
};

}  // namespace plimsoll
