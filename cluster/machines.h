#pragma once

#include <optional>

#include <plimsoll/cluster/catalog.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/proto/node.pb.h>

// From an instance type to a node. CompileNodeTemplate makes a Node of either template here.
namespace plimsoll {

// What a node group may set about its machines; else the platform's defaults hold.
struct MachineOptions {
  bool spot = false;
  int kubernetes_minor = 0;  // GKE and AKS have changed their formulas. 0: unknown.
  std::optional<int> max_pods;
  std::optional<int> disk_gib;
};

// The newest among the cluster's kubelets; 0 if none says.
int KubernetesMinorOf(const Cluster& cluster);

// The node that boots, with the labels and taints that its platform gives it, but no zone. What it
// offers to pods is the catalog's figure, or else follows from the platform's formulas. An unknown
// platform reserves nothing.
kube::NodeGroup::Template BootedTemplate(const InstanceType& type, const MachineOptions& options);

// What the autoscaler expects of it while the group is empty: but on GCP, that nothing is reserved.
kube::NodeGroup::Template BelievedTemplate(const InstanceType& type, const MachineOptions& options);

// The label by which the platform's volumes choose a zone; empty if it is not known.
std::string_view VolumeZoneLabelOf(Platform platform);

}  // namespace plimsoll
