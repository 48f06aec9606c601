#include <algorithm>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/node_group.h>
#include <plimsoll/cluster/groups/discovery.h>
#include <plimsoll/cluster/groups/found_group.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {
namespace {

// It keeps the labels of members that only those labels made it known by.
void CompileDescription(Cluster& cluster, FoundGroup& found) {
  const GroupDescription& description = found.description;
  const auto compile = [&] { return CompileNodeGroup(description.group, cluster.dictionary); };
  NodeGroup group = description.source != nullptr
                        ? cluster.WithinObject(*description.source, compile)
                        : compile();
  if (group.member_labels.empty()) group.member_labels = found.group.member_labels;
  group.description = std::make_shared<const kube::NodeGroup>(description.group);
  found.group = std::move(group);
}

FoundGroups DescribedGroups(Cluster& cluster, std::span<const GroupStatus> reported) {
  GroupDescriptions descriptions;
  DescribeEksctlGroups(cluster, descriptions);
  DescribeMachineGroups(cluster, reported, descriptions);
  DescribeDeclaredGroups(cluster, descriptions);
  FoundGroups groups;
  for (auto& [name, description] : descriptions) {
    FoundGroup& found = groups[name];
    found.description = std::move(description);
    CompileDescription(cluster, found);
    found.has_selector = !found.group.member_labels.empty();
  }
  return groups;
}

void WarnThatItCannotGrow(const NodeGroup& group, Cluster& cluster) {
  std::string lack = "no spec.template";
  if (!group.instance_type.empty()) {
    lack = cluster.catalog ? fmt::format("its type {} is not in the catalog", group.instance_type)
                           : fmt::format("no --catalog says what {} is", group.instance_type);
  }
  cluster.notes.Warn(
      fmt::format("Node group {} has no nodes and {}, so it cannot grow.", group.name, lack));
}

void AddGroup(Cluster& cluster, FoundGroup found) {
  NodeGroup& group = found.group;
  group.size = std::max(group.size, static_cast<int>(found.members.size()));
  const bool has_zones = !group.zones.empty();
  for (const NodeId member : found.members) {
    Node& node = cluster.nodes[member];
    node.group = NodeGroupId(cluster.groups.size());
    const Symbol zone = ZoneOf(cluster.dictionary, node);
    if (!has_zones && zone && std::ranges::count(group.zones, zone) == 0)
      group.zones.push_back(zone);
  }
  std::ranges::sort(group.zones, {}, [&](Symbol zone) { return cluster.dictionary[zone]; });
  if (found.members.empty() && !group.belief && !group.last_member) {
    WarnThatItCannotGrow(group, cluster);
  }
  cluster.groups.Add(std::move(group));
}

}  // namespace

void DiscoverNodeGroups(Cluster& cluster, const NodeGroupOptions& options,
                        std::span<const GroupStatus> reported) {
  cluster.groups.clear();
  for (Node& node : cluster.nodes) node.group = {};

  FoundGroups groups = DescribedGroups(cluster, reported);
  FindMembers(cluster, options, groups);
  for (auto& [name, found] : groups) {
    if (!found.group.instance_type.empty()) {
      CompleteFromCatalog(cluster, !found.members.empty(), found.description);
      CompileDescription(cluster, found);
    }
    NameAsProviderWould(cluster, found);
  }
  TakeReportedSizes(reported, groups, cluster.notes);
  for (const NamedBounds& sizes : options.sizes) TakeSizes(sizes, groups, cluster.notes);

  std::vector<std::string> unbounded;
  for (auto& [name, found] : groups) {
    if (found.group.max_is_assumed) unbounded.push_back(name);
    AddGroup(cluster, std::move(found));
  }
  if (!unbounded.empty()) {
    cluster.notes.Warn(
        fmt::format("The input gives no sizes for {}, so they are taken as 0 to {}. Set them with "
                    "--nodes=MIN:MAX:GROUP.",
                    ListOf(unbounded), WithCommas(NodeGroup::kAssumedMaxSize)));
  }
}

}  // namespace plimsoll
