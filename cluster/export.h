#pragma once

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/proto/node.pb.h>
#include <plimsoll/proto/pod.pb.h>

// Converts the model back into API objects. Compiling the results gives the same model.
namespace plimsoll {

kube::Pod ExportPod(const Dictionary& dictionary, const Pod& pod, Symbol node_name);
kube::Node ExportNode(const Dictionary& dictionary, const Node& node);
kube::CSINode ExportCsiNode(const Dictionary& dictionary, const Node& node);
kube::NodeGroup::Template ExportTemplate(const Dictionary& dictionary, const Node& node);
kube::NodeGroup ExportNodeGroup(const Cluster& cluster, NodeGroupId id);

// Replaces the required node affinity with the one that a DaemonSet gives its pod.
void PinToNode(kube::PodSpec& spec, std::string_view node_name);

// Adds a term that matches only the node of this name.
void AddNodeNameTerm(kube::NodeSelector& selector, std::string_view node_name);

}  // namespace plimsoll
