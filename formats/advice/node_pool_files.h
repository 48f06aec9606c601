#pragma once

#include <string>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/formats/advice/document.h>
#include <plimsoll/proto/karpenter.pb.h>

namespace plimsoll {

// The command that gives the cluster's NodePool of this name these requirements.
std::string PatchRequirementsCommand(const kube::NodePool& pool);

// The cluster's NodePools and their node classes, as manifests.
AdviceFile NodePoolManifests(const Cluster& cluster);

}  // namespace plimsoll
