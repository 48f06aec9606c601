#pragma once

#include <optional>
#include <string_view>

#include <plimsoll/cloud/catalog.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/proto/node.pb.h>

// Builds node templates from instance types. CompileNodeTemplate turns a template into a Node.
namespace plimsoll {

// The settings that a node group may give its machines. Unset ones take the platform's defaults.
struct MachineOptions {
  bool spot = false;
  int kubernetes_minor = 0;  // GKE's and AKS's reservations depend on the version. 0 means unknown.
  std::optional<int> max_pods;
  std::optional<int> disk_gib;
  bool windows = false;
  bool is_eks_managed = false;  // EKS caps the pods of a managed node group's nodes.
};

// Returns the node that really boots, with its platform's labels and taints but no zone. Its
// allocatable comes from the catalog, or else from the platform's reservation formulas. An unknown
// platform reserves nothing.
kube::NodeGroup::Template BootedTemplate(const InstanceType& type, const MachineOptions& options);

// The resource under which a node offers the type's GPUs: "nvidia.com/gpu".
std::string_view GpuResourceOf(const InstanceType& type);

// The millicores that the kubelet of an EKS node reserves.
std::int64_t EksReservedCpu(std::int64_t millicores);

// Whether the autoscaler takes all of an empty group's capacity to be allocatable.
bool ExpectsNoReservation(CloudProvider provider);

// Returns the template that the autoscaler uses while the group is empty. On AWS and Azure it has
// 110 pod slots, and nothing is reserved. On AWS it also runs Linux, and has no disk.
kube::NodeGroup::Template ExpectedTemplate(const InstanceType& type, const MachineOptions& options);

// Returns an instance type of the node's size, for when no catalog has the node's type.
InstanceType InstanceTypeLike(const Dictionary& dictionary, const Node& node);

// The node label that the platform's CSI driver uses for zones; empty for an unknown platform.
std::string_view VolumeZoneLabelOf(CloudProvider provider);

}  // namespace plimsoll
