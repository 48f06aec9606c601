#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/engine/cluster_autoscaler/groups/descriptions.h>
#include <plimsoll/engine/cluster_autoscaler/options.h>

// A node group during discovery. The functions below are the steps of DiscoverNodeGroups.
namespace plimsoll {

struct FoundGroup {
  NodeGroup group;
  GroupDescription description;
  std::vector<NodeId> members;
  bool has_selector = false;    // The description has a node selector.
  std::string_view pool_label;  // The provider's label for the group, if its members have one.
  std::string pool;             // The value of that label. On GKE, `zone` is set too.
  std::string zone;
  std::string name_ending;  // The end of the provider's name for the group, if members show it.
};

using FoundGroups = std::map<std::string, FoundGroup>;

// Assigns nodes to groups, and adds the groups that are known only from their nodes' labels.
void FindMembers(Cluster& cluster, const NodeGroupOptions& options, FoundGroups& groups);

// Fills in the description's `spec.template` and `spec.boots` from its instance type. If the group
// has members of that type, `spec.boots` is left alone, because real nodes beat any formula.
void CompleteFromInstanceType(Cluster& cluster, Platform platform, FoundGroup& found);

// Guesses the cloud provider's name for the group, from its labels and its members' names.
void NameAsProviderWould(const Cluster& cluster, FoundGroup& found);

// Makes the group's present size its minimum and its maximum.
void HoldFixed(FoundGroup& found);
// Keeps the groups that are described as not autoscaled at their present sizes.
void HoldFixedWhatIsNotAutoscaled(FoundGroups& groups, Notes& notes);
void TakeReportedSizes(std::span<const GroupStatus> reported, FoundGroups& groups, Notes& notes);
// Applies one --nodes flag. Throws InputError if the user names a group that does not exist.
void TakeSizes(const NamedBounds& sizes, FoundGroups& groups, Notes& notes);

}  // namespace plimsoll
