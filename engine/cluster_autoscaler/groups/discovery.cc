#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platform_advice.h>
#include <plimsoll/cluster/compile/node_group.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/cluster_autoscaler/groups/discovery.h>
#include <plimsoll/engine/cluster_autoscaler/groups/found_group.h>

namespace plimsoll {
namespace {

// If the description has no node selector, the group keeps the labels by which it was discovered.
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

FoundGroups DescribedGroups(Cluster& cluster, std::span<const GroupStatus> reported,
                            const AutoscalerRules& rules) {
  GroupDescriptions descriptions;
  DescribeEksctlGroups(cluster, descriptions);
  DescribeMachineGroups(cluster, reported, rules, descriptions);
  DescribeListedGroups(cluster, reported, descriptions);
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

void WarnOfWhatIsUnknown(const FoundGroup& found, bool lacks_status, Cluster& cluster) {
  const NodeGroup& group = found.group;
  if (found.description.lacks_discovery_tag && lacks_status && !found.description.declares_max) {
    cluster.notes.Warn(
        fmt::format("{} has no k8s.io/cluster-autoscaler/ tag, so the autoscaler may not manage "
                    "it. Here it does.",
                    group.name));
  }
  if (!found.members.empty() || group.last_member || !group.template_node) return;
  if (found.description.hides_labels) {
    cluster.notes.Warn(fmt::format(
        "{} is empty, and its Auto Scaling group does not show its labels and taints. Give -f the "
        "output of: aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name {}",
        group.name, ShellWord(found.pool)));
  }
  const Dictionary& dictionary = cluster.dictionary;
  for (const auto& [key, value] : dictionary[group.actual_node.labels]) {
    const Symbol expected = LabelOf(dictionary, *group.template_node, key);
    if (!expected || expected == value) continue;
    cluster.notes.Warn(fmt::format(
        "The nodes of {0} boot with {1}={2}, but while it is empty the autoscaler expects {1}={3}. "
        "It may add a node for a pod that cannot run there.",
        group.name, dictionary[key], dictionary[value], dictionary[expected]));
  }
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
  if (found.members.empty() && !group.template_node && !group.last_member && group.max_size > 0) {
    WarnThatItCannotGrow(group, cluster);
  }
  cluster.groups.Add(std::move(group));
}

void AddFixedGroups(Cluster& cluster, FoundGroups groups) {
  std::vector<std::string> names;
  for (auto& [name, found] : groups) {
    if (found.members.empty()) continue;
    found.group.size = static_cast<int>(found.members.size());
    HoldFixed(found);
    names.push_back(name);
    AddGroup(cluster, std::move(found));
  }
  if (!names.empty())
    cluster.notes.Assume(fmt::format(
        "No Cluster Autoscaler runs beside Karpenter, so these node groups keep their size: {}.",
        ListOf(names)));
}

}  // namespace

void DiscoverNodeGroups(Cluster& cluster, const NodeGroupOptions& options,
                        std::span<const GroupStatus> reported) {
  FoundGroups groups = DescribedGroups(cluster, reported, options.rules);
  FindMembers(cluster, options, groups);
  for (auto& [name, found] : groups) {
    if (!found.group.instance_type.empty()) {
      CompleteFromInstanceType(cluster, options.platform, found);
      CompileDescription(cluster, found);
    }
    NameAsProviderWould(cluster, found);
  }
  if (options.are_fixed) return AddFixedGroups(cluster, std::move(groups));

  TakeReportedSizes(reported, groups, cluster.notes);
  HoldFixedWhatIsNotAutoscaled(groups, cluster.notes);
  for (const NamedBounds& sizes : options.sizes) TakeSizes(sizes, groups, cluster.notes);

  std::vector<std::string> unbounded;
  for (auto& [name, found] : groups) {
    if (found.group.max_is_assumed) unbounded.push_back(name);
    WarnOfWhatIsUnknown(found, reported.empty(), cluster);
    AddGroup(cluster, std::move(found));
  }
  if (!unbounded.empty()) {
    const std::string command = ListingCommandOn(options.platform, cluster);
    cluster.notes.Warn(
        fmt::format("The input gives no sizes for {}, so they are taken as 0 to {}. Set them with "
                    "--nodes=MIN:MAX:GROUP{}",
                    ListOf(unbounded), WithCommas(NodeGroup::kAssumedMaxSize),
                    command.empty() ? "." : ", or give -f the output of: " + command));
  }
}

}  // namespace plimsoll
