#pragma once

#include <string>
#include <vector>

#include <plimsoll/cloud/catalog.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/config/platform.h>

// Where a cluster runs, which decides whose prices apply to it.
namespace plimsoll {

// Tells the cloud from the platform, else from a node's providerID, else from its instance type.
CloudProvider CloudOf(const Cluster& cluster, Platform platform);

// The regions that the nodes' region or zone labels name, starting with that of the most nodes.
std::vector<std::string> RegionsOf(const Cluster& cluster);

// The first of those; empty if there is none.
std::string RegionOfNodes(const Cluster& cluster);

}  // namespace plimsoll
