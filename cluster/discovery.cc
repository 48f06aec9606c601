#include <map>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/node_group.h>
#include <plimsoll/cluster/discovery.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/providers.h>

namespace plimsoll {
namespace {

struct FoundGroup {
  NodeGroup group;
  std::vector<NodeId> members;
  bool has_selector = false;  // Its NodeGroup object says who its members are.
  std::string pool;           // The value of its provider's label, and on GKE the zone.
  std::string zone;
};

using FoundGroups = std::map<std::string, FoundGroup>;

void NameAsProviderWould(const Dictionary& dictionary, FoundGroup& found) {
  const LabelSet& labels = found.group.member_labels;
  for (const GroupLabel& label : GroupLabels()) {
    found.pool = dictionary[labels.Get(dictionary.Find(label.key))];
    if (found.pool.empty()) continue;
    if (label.one_group_a_zone) found.zone = dictionary[labels.Get(symbols::kZone)];
    if (label.name_after.empty()) return;
    found.group.likely_name =
        fmt::format("{}{}{}", label.name_before, found.pool, label.name_after);
    return;
  }
}

FoundGroups DeclaredGroups(Cluster& cluster) {
  FoundGroups groups;
  for (const Object* object : cluster.objects.OfKind(Kind::kNodeGroup)) {
    NodeGroup group = cluster.WithinObject(*object, [&] {
      return CompileNodeGroup(object->As<kube::NodeGroup>(), cluster.dictionary);
    });
    FoundGroup& found = groups[group.name];
    found.has_selector = !group.member_labels.empty();
    found.group = std::move(group);
    NameAsProviderWould(cluster.dictionary, found);
  }
  return groups;
}

FoundGroup* GroupBySelector(Cluster& cluster, const Node& node, FoundGroups& groups) {
  FoundGroup* first = nullptr;
  for (auto& [name, found] : groups) {
    const auto has = [&](const Label& label) {
      return LabelOf(cluster.dictionary, node, label.key) == label.value;
    };
    if (!found.has_selector || !std::ranges::all_of(found.group.member_labels, has)) continue;
    if (first == nullptr) {
      first = &found;
    } else {
      cluster.notes.Warn(
          fmt::format("Node groups {0} and {1} select the same nodes; they count as {0}'s.",
                      first->group.name, name));
    }
  }
  return first;
}

FoundGroup* GroupByLabel(const Dictionary& dictionary, const Node& node,
                         std::span<const GroupLabel> labels, FoundGroups& groups) {
  for (const GroupLabel& label : labels) {
    const Symbol key = dictionary.Find(label.key);
    const Symbol value = LabelOf(dictionary, node, key);
    if (!value) continue;
    const Symbol zone =
        label.one_group_a_zone ? LabelOf(dictionary, node, symbols::kZone) : Symbol();
    const std::string name = ObjectName(dictionary[value], dictionary[zone], "");
    FoundGroup& found = groups[name];
    if (found.has_selector) return nullptr;
    if (found.members.empty()) {
      found.group.name = name;
      found.group.member_labels.Set(key, value);
      if (zone) found.group.member_labels.Set(symbols::kZone, zone);
      NameAsProviderWould(dictionary, found);
    }
    return &found;
  }
  return nullptr;
}

void FindMembers(Cluster& cluster, const NodeGroupOptions& options, FoundGroups& groups) {
  const GroupLabel chosen{options.label};
  const auto labels = options.label.empty() ? GroupLabels() : std::span(&chosen, 1);
  int provisioned_elsewhere = 0;
  std::vector<std::string> ungrouped;
  for (const NodeId id : cluster.nodes.ids()) {
    const Node& node = cluster.nodes[id];
    if (node.removed) continue;
    FoundGroup* found = GroupBySelector(cluster, node, groups);
    if (found == nullptr && IsProvisionedElsewhere(cluster.dictionary, node)) {
      ++provisioned_elsewhere;
      continue;
    }
    if (found == nullptr) found = GroupByLabel(cluster.dictionary, node, labels, groups);
    if (found != nullptr) {
      found->members.push_back(id);
    } else {
      ungrouped.push_back(cluster.NameOf(id));
    }
  }
  if (provisioned_elsewhere > 0) {
    cluster.notes.Warn(fmt::format(
        "Karpenter, Fargate or the like made {}. They are held fixed, and more like them are not "
        "predicted.",
        Counted(provisioned_elsewhere, "node")));
  }
  if (!ungrouped.empty()) {
    cluster.notes.Warn(
        fmt::format("No node group has {}, so the autoscaler adds none like them. Group them with "
                    "--node-group-label=KEY or a NodeGroup.",
                    ListOf(ungrouped, 2)));
  }
}

// Whether a provider could have derived `name` from the group's label.
bool CouldBeCalled(const FoundGroup& found, const std::string& name) {
  const std::string& stem = found.group.likely_name;
  if (stem.empty()) return false;
  const bool starts_name = !stem.starts_with('-');
  const std::size_t at = name.find(stem);
  return (starts_name ? at == 0 : at != std::string::npos) &&
         (found.zone.empty() || name.find("/zones/" + found.zone + "/") != std::string::npos);
}

std::vector<FoundGroup*> GroupsCalled(const std::string& name, FoundGroups& groups) {
  std::vector<FoundGroup*> exact;
  FoundGroup* derived = nullptr;
  for (auto& [own_name, found] : groups) {
    if (name == own_name || name == found.group.provider_name ||
        (name == found.pool && !found.zone.empty())) {
      exact.push_back(&found);
    } else if (CouldBeCalled(found, name) &&
               (derived == nullptr || found.pool.size() > derived->pool.size())) {
      derived = &found;  // eks-web-large-1a2b is web-large's, and not web's.
    }
  }
  if (!exact.empty() || derived == nullptr) return exact;
  derived->group.provider_name = name;
  return {derived};
}

void ApplySizes(const NamedBounds& sizes, FoundGroups& groups, Notes& notes) {
  const std::vector<FoundGroup*> named = GroupsCalled(sizes.name, groups);
  for (FoundGroup* found : named) {
    found->group.min_size = static_cast<int>(sizes.bounds.min);
    found->group.max_size = static_cast<int>(sizes.bounds.max);
    found->group.max_is_assumed = false;
  }
  if (!named.empty()) return;
  if (sizes.from_cluster) {
    notes.Warn(fmt::format(
        "The autoscaler's --nodes names {}, which matches no node group here. If it has no nodes "
        "now, describe it in a NodeGroup.",
        sizes.name));
    return;
  }
  std::vector<std::string> names;
  for (const auto& [name, found] : groups) names.push_back(name);
  throw InputError("--nodes",
                   fmt::format("there is no node group {}; {}", Quoted(sizes.name),
                               names.empty() ? "the input has none"
                                             : "the nearest is " + Nearest(sizes.name, names)));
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
    cluster.notes.Warn(fmt::format(
        "Node group {} has no nodes and no spec.template, so it cannot grow.", group.name));
  }
  cluster.groups.Add(std::move(group));
}

}  // namespace

void DiscoverNodeGroups(Cluster& cluster, const NodeGroupOptions& options) {
  cluster.groups.clear();
  for (Node& node : cluster.nodes) node.group = {};

  FoundGroups groups = DeclaredGroups(cluster);
  FindMembers(cluster, options, groups);
  for (const NamedBounds& sizes : options.sizes) ApplySizes(sizes, groups, cluster.notes);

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
