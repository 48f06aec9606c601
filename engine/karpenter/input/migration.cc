#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/group_status.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/input/derived_pool.h>
#include <plimsoll/engine/karpenter/input/migration.h>
#include <plimsoll/engine/karpenter/keys.h>
#include <plimsoll/proto/node.pb.h>

namespace plimsoll::karpenter {
namespace {

void EraseAll(Cluster& cluster, Kind kind) {
  for (const Object* object : cluster.objects.OfKind(kind))
    cluster.objects.Exchange(ObjectKey(object->key), std::nullopt);
}

std::string AsObjectName(std::string_view text) {
  std::string name = Lowercase(text.substr(0, 63));
  std::ranges::replace_if(
      name, [](char each) { return std::isalnum(static_cast<unsigned char>(each)) == 0; }, '-');
  while (name.ends_with('-')) name.pop_back();
  return name;
}

std::set<Symbol> LabelsThatPodsSelect(const Dictionary& dictionary) {
  std::set<Symbol> keys = LabelsThatPodsRequire(dictionary);
  for (const CohortId cohort : dictionary.cohorts()) {
    const Shape& shape = dictionary.ShapeOf(cohort);
    for (const NodePreference& preference : shape.node_preferences) {
      for (const Requirement& each : preference.term.requirements) keys.insert(each.key);
    }
    for (const SpreadConstraint& each : shape.spread) keys.insert(each.topology_key);
  }
  return keys;
}

void WarnOfUnprotectedPods(Cluster& cluster) {
  const Dictionary& dictionary = cluster.dictionary;
  for (const CohortId cohort : dictionary.cohorts()) {
    const LabelSet& annotations = dictionary[dictionary[cohort].annotations];
    if (annotations.Get(symbols::Of("cluster-autoscaler.kubernetes.io/safe-to-evict")) !=
            symbols::Of("false") ||
        annotations.Get(dictionary.Find(kDoNotDisruptAnnotation)))
      continue;
    cluster.notes.Warn(
        fmt::format("Karpenter ignores safe-to-evict: \"false\", and evicts such pods. Give them "
                    "the annotation {} instead.",
                    kDoNotDisruptAnnotation));
    return;
  }
}

}  // namespace

void DeriveNodePools(Cluster& cluster) {
  std::map<std::string, std::vector<NodeGroupId>> pools;
  for (const NodeGroupId id : cluster.groups.ids()) {
    const NodeGroup& group = cluster.groups[id];
    if (group.min_size < group.max_size)
      pools[AsObjectName(PoolNameOf(cluster.dictionary, group))].push_back(id);
  }
  const std::set<Symbol> selected = LabelsThatPodsSelect(cluster.dictionary);
  const bool lacks_types = !cluster.catalog && cluster.objects.OfKind(Kind::kInstanceType).empty();
  std::vector<std::string> names;
  for (const auto& [name, groups] : pools) {
    if (!DeriveNodePool(cluster, name, groups, selected, lacks_types)) continue;
    names.push_back(name);
    for (const NodeGroupId id : groups)
      cluster.objects.Exchange(
          {Kind::kNodeGroup, symbols::kEmpty, cluster.dictionary.Intern(cluster.groups[id].name)},
          std::nullopt);
  }
  if (names.empty())
    throw InputError(
        "--autoscaler",
        "the input has neither a NodePool nor an autoscaled node group to derive one from");

  for (const Object* map : cluster.objects.OfKind(Kind::kConfigMap)) {
    if (map->metadata->name() == kStatusConfigMap)
      cluster.objects.Exchange(ObjectKey(map->key), std::nullopt);
  }
  cluster.notes.Assume(fmt::format(
      "Karpenter takes over the nodes of {}, in NodePools that keep each group's taints, labels, "
      "architecture, capacity type, zones and maximum, but not its minimum. --save writes them.",
      ListOf(names)));
  if (lacks_types)
    cluster.notes.Warn(
        "Without --catalog, Karpenter has only the node groups' own instance types. The real one "
        "chooses among hundreds, so it may cost less.");
  WarnOfUnprotectedPods(cluster);
}

void DeriveNodeGroups(Cluster& cluster) {
  Dictionary& dictionary = cluster.dictionary;
  const Keys keys{dictionary};
  std::set<std::string> names;
  for (Node& node : cluster.nodes) {
    if (node.removed || !LabelOf(dictionary, node, keys.pool)) continue;
    LabelSet annotations = dictionary[node.annotations];
    annotations.Erase(keys.expire_after);
    if (annotations.Get(keys.do_not_disrupt) == symbols::Of("true"))
      annotations.Set(symbols::Of("cluster-autoscaler.kubernetes.io/scale-down-disabled"),
                      symbols::Of("true"));
    node.annotations = dictionary.Intern(std::move(annotations));

    kube::NodeGroup group;
    std::vector<std::string_view> parts;
    for (const Symbol key : {keys.pool, symbols::kInstanceType, keys.capacity_type}) {
      const Symbol value = LabelOf(dictionary, node, key);
      if (!value) continue;
      SetValue(*group.mutable_spec()->mutable_node_selector(), dictionary[key], dictionary[value]);
      if (value != keys.on_demand) parts.push_back(dictionary[value]);
    }
    group.mutable_metadata()->set_name(fmt::to_string(fmt::join(parts, "-")));
    group.mutable_spec()->set_max_size(NodeGroup::kAssumedMaxSize);
    if (names.insert(group.metadata().name()).second)
      StoreObject(cluster, Kind::kNodeGroup, std::move(group));
  }
  EraseAll(cluster, Kind::kNodePool);
  EraseAll(cluster, Kind::kNodeClaim);
  cluster.notes.Assume(
      fmt::format("The Cluster Autoscaler takes over Karpenter's nodes, in {} without limits: one "
                  "for each NodePool, instance type and capacity type. It ignores {} on pods.",
                  Counted(std::ssize(names), "node group"), kDoNotDisruptAnnotation));
}

}  // namespace plimsoll::karpenter
