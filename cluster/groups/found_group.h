#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include <plimsoll/cluster/groups/descriptions.h>
#include <plimsoll/config/options.h>

// The steps of discovery.
namespace plimsoll {

struct FoundGroup {
  NodeGroup group;
  GroupDescription description;
  std::vector<NodeId> members;
  bool has_selector = false;  // Its description says who its members are.
  std::string pool;           // The value of its provider's label, and on GKE the zone.
  std::string zone;
  std::string name_ending;  // Of the autoscaler's name for it, where its members give that away.
};

using FoundGroups = std::map<std::string, FoundGroup>;

// Adds the groups that only their members' labels show.
void FindMembers(Cluster& cluster, const NodeGroupOptions& options, FoundGroups& groups);

// From its labels and its members' names.
void NameAsProviderWould(const Cluster& cluster, FoundGroup& found);

void TakeReportedSizes(std::span<const GroupStatus> reported, FoundGroups& groups, Notes& notes);
// Throws InputError if the user names a group that there is not.
void TakeSizes(const NamedBounds& sizes, FoundGroups& groups, Notes& notes);

}  // namespace plimsoll
