#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/config/options.h>

#include "plimsoll/cluster/cluster.h"

// What each cloud writes on its nodes.
namespace plimsoll {

// A label by which a platform marks the members of a node group.
struct GroupLabel {
  std::string_view key;
  // The autoscaler's name for the group has the label's value between these two.
  std::string_view name_before;
  std::string_view name_after;
  bool one_group_a_zone = false;
};

// Plimsoll's own, for a group whose members no label of the platform's marks.
inline constexpr std::string_view kOwnGroupLabel = "plimsoll/node-group";

// Where a node has several, the first counts.
std::span<const GroupLabel> GroupLabels();

// How the autoscaler's name for a group ends, where a member gives that away; else empty.
std::string GroupNameEnding(const Dictionary& dictionary, const Node& member);

// The labels by which platforms mark every node, or every spot node, in order of preference.
std::span<const CapacityLabel> CapacityLabels();

bool IsSpot(const Dictionary& dictionary, const Node& node);

// By that, or by its group.
bool IsSpot(const Cluster& cluster, const Node& node);

bool IsControlPlane(const Dictionary& dictionary, const Node& node);

// Whether something other than the Cluster Autoscaler makes such nodes: Karpenter or Fargate, say.
bool IsProvisionedElsewhere(const Dictionary& dictionary, const Node& node);

// GKE's, under its profile optimize-utilization.
inline constexpr std::string_view kPackingScheduler = "gke.io/optimize-utilization-scheduler";

// The value of its provider's GPU label; none if it has no such label.
Symbol GpuTypeOf(const Dictionary& dictionary, LabelSetId labels);

// The labels that the autoscaler leaves out when it compares groups on that --cloud-provider.
std::vector<std::string_view> LabelsIgnoredInBalancing(std::string_view cloud_provider);

}  // namespace plimsoll
