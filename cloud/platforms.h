#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cloud/capacity_label.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/dictionary.h>

// The labels and names that each cloud gives its nodes.
namespace plimsoll {

// A label by which a platform marks the members of a node group.
struct GroupLabel {
  std::string_view key;
  // In the autoscaler's name for the group, the label's value stands between these two strings.
  std::string_view name_before;
  std::string_view name_after;
  // A regular expression for that whole name, with {} for the label's value.
  std::string_view name_pattern;
  bool one_group_a_zone = false;
};

// Plimsoll's own group label, for groups whose members have no group label from their platform.
inline constexpr std::string_view kOwnGroupLabel = "plimsoll/node-group";

inline constexpr std::string_view kEksGroupLabel = "eks.amazonaws.com/nodegroup";
inline constexpr std::string_view kEksctlGroupLabel = "alpha.eksctl.io/nodegroup-name";
inline constexpr std::string_view kGkePoolLabel = "cloud.google.com/gke-nodepool";
inline constexpr std::string_view kAksPoolLabel = "kubernetes.azure.com/agentpool";
inline constexpr std::string_view kKopsGroupLabel = "kops.k8s.io/instancegroup";

inline constexpr std::string_view kGkePreemptibleLabel = "cloud.google.com/gke-preemptible";

// The start of the cloud tags that tell the autoscaler what an empty group's node is like.
inline constexpr std::string_view kTemplateTagPrefix = "k8s.io/cluster-autoscaler/node-template/";

// The known group labels. If a node has several, the first in this list is used.
std::span<const GroupLabel> GroupLabels();

// Whether the provider could call a group `name` if its nodes have the label `key`=`pool`.
bool CouldBeNameOf(std::string_view key, std::string_view pool, std::string_view name);

// A GKE pool is one group for each zone. For any other group, these give the group itself.
std::string PoolNameOf(const Dictionary& dictionary, const NodeGroup& group);
std::vector<NodeGroupId> GroupsOfPool(const Cluster& cluster, NodeGroupId id);
// The sum of the sizes of GroupsOfPool.
int PoolSizeOf(const Cluster& cluster, NodeGroupId id);

// Gives us-east-1 for us-east-1a, us-central1 for us-central1-a and eastus for eastus-1; else
// nothing.
std::string RegionOfZone(std::string_view zone);

// Infers the suffix of the autoscaler's name for a group from one member, such as
// "aks-pool-123-vmss" from the node aks-pool-123-vmss000001. Empty if the member gives no hint.
std::string GroupNameEnding(const Dictionary& dictionary, const Node& member);

// The labels by which platforms mark every node, or every spot node, in order of preference.
std::span<const CapacityLabel> CapacityLabels();

bool IsSpot(const Dictionary& dictionary, const Node& node);

// Whether the node's labels or its node group mark it as spot.
bool IsSpot(const Cluster& cluster, const Node& node);

bool IsControlPlane(const Dictionary& dictionary, const Node& node);

// Whether the node is a virtual kubelet. Its capacity is nominal, and only its pods are billed.
bool IsVirtual(const Dictionary& dictionary, const Node& node);

// Whether something other than the Cluster Autoscaler makes such nodes: Karpenter or Fargate, say.
bool IsProvisionedElsewhere(const Dictionary& dictionary, const Node& node);

// The scheduler that GKE uses under its optimize-utilization autoscaling profile.
inline constexpr std::string_view kPackingScheduler = "gke.io/optimize-utilization-scheduler";

// The labels in which providers name the type of a node's GPUs.
std::span<const Symbol> GpuLabels();

// The GPU type in a provider's accelerator label; none if `labels` has no such label.
Symbol GpuTypeOf(const Dictionary& dictionary, LabelSetId labels);

// Whether GKE marks the node as one whose GPUs come from a DRA driver, with no device plugin.
bool HasGpusThroughClaims(const Dictionary& dictionary, LabelSetId labels);

// The labels that the autoscaler leaves out when it compares groups on that --cloud-provider.
std::vector<std::string_view> LabelsIgnoredInBalancing(std::string_view cloud_provider);

}  // namespace plimsoll
