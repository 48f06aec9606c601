#pragma once

#include <map>
#include <span>
#include <string>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/group_status.h>
#include <plimsoll/cluster/machines.h>
#include <plimsoll/proto/node.pb.h>

// Whatever tool describes a node group, it becomes a NodeGroup object, and is compiled as one.
namespace plimsoll {

struct GroupDescription {
  kube::NodeGroup group;
  MachineOptions machine;
  const Object* source = nullptr;  // For errors. May be null.
  // Its sizes are from a NodeGroup object, and so stand above those in the autoscaler's status.
  bool declares_min = false;
  bool declares_max = false;
};

using GroupDescriptions = std::map<std::string, GroupDescription>;

// Each of these adds to `descriptions`, and throws InputError.

void DescribeEksctlGroups(const Cluster& cluster, GroupDescriptions& descriptions);

// Those of Cluster API and OpenShift. Their members have no label, so it gives them one.
void DescribeMachineGroups(Cluster& cluster, std::span<const GroupStatus> reported,
                           GroupDescriptions& descriptions);

// Comes last: each field that a NodeGroup object gives replaces what is there.
void DescribeDeclaredGroups(const Cluster& cluster, GroupDescriptions& descriptions);

// Fills in from the catalog what the group leaves to its instance type. What boots is left alone if
// there are members, whose figures beat any formula.
void CompleteFromCatalog(const Cluster& cluster, bool has_members, GroupDescription& description);

}  // namespace plimsoll
