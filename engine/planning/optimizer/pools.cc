#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/planning/optimizer/habits.h>
#include <plimsoll/engine/planning/optimizer/pools.h>

namespace plimsoll {
namespace {

bool IsOfAZone(std::string_view key) {
  return key.ends_with("/zone") || key.ends_with("/zone-id") || key.ends_with("/region");
}

// Whether the machine or its place decides it, so that no pool can.
bool IsOfTheMachine(std::string_view key, std::string_view value) {
  const auto is_key = [&](const CapacityLabel& label) { return label.key == key; };
  return IsOfAZone(key) || key.ends_with("kubernetes.io/arch") ||
         key.ends_with("kubernetes.io/instance-type") ||
         (key.ends_with("kubernetes.io/os") && value == "linux") ||
         key == "kubernetes.io/hostname" || key == "<node name>" || key.ends_with("-family") ||
         key.starts_with("karpenter.k8s.aws/instance-") ||
         std::ranges::any_of(CapacityLabels(), is_key);
}

// Today's nodes, and then what the groups expect of new ones.
std::vector<std::pair<Node, NodeId>> ModelNodes(const Snapshot& snapshot) {
  std::vector<std::pair<Node, NodeId>> models;
  for (const NodeId id : snapshot.nodes()) {
    if (!IsHeldFixed(snapshot.dictionary(), snapshot.node(id)))
      models.emplace_back(snapshot.node(id), id);
  }
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (group.deleted || !group.belief) continue;
    models.emplace_back(*group.belief, NodeId()).first.group = id;
  }
  return models;
}

Pool PoolOf(Snapshot& snapshot, const Node& node, const LabelUse& use, NodeInspector& inspector) {
  Dictionary& dictionary = snapshot.dictionary();
  Pool pool{.gpu_model = GpuModelOf(snapshot.cluster(), node),
            .drivers = node.drivers,
            .kubelet_version = node.kubelet_version};
  pool.has_gpus = !pool.gpu_model.empty() || AmountOf(dictionary[node.allocatable], kGpu) > 0;
  const Symbol gpu_type = GpuTypeOf(dictionary, node.labels);
  LabelSet labels = dictionary[node.labels];
  if (node.group) {
    for (const Label& label : snapshot.group(node.group).member_labels)
      labels.Set(label.key, label.value);
  }
  for (const Label& label : labels) {
    if ((use.Matters(label) || label.value == gpu_type) &&
        !IsOfTheMachine(dictionary[label.key], dictionary[label.value])) {
      pool.labels.Set(label.key, label.value);
    }
  }
  Taints taints = dictionary[inspector.LastingTaints(node.taints)];
  std::erase_if(taints, [&](const Taint& taint) {
    return IsOfTheMachine(dictionary[taint.key], dictionary[taint.value]);
  });
  pool.taints = dictionary.Intern(std::move(taints));
  if (const std::int64_t disk = AmountOf(dictionary[node.capacity], kEphemeralStorage); disk > 0) {
    pool.disk_gib = static_cast<int>(((disk - 1) / kGibibyte) + 1);
  }
  if (!pool.labels.empty() || pool.taints != TaintsId(0)) {
    pool.name = node.group ? snapshot.group(node.group).name : "dedicated";
  }
  return pool;
}

// The pool that a pod's selector asks for, with the taints that it tolerates under the same keys.
Pool PoolAskedFor(Dictionary& dictionary, const Shape& shape) {
  const NodeSelection& selection = dictionary[shape.selection];
  std::vector<Requirement> requirements = selection.labels.requirements;
  if (!selection.terms.empty())
    std::ranges::copy(selection.terms.front().requirements, std::back_inserter(requirements));
  Pool pool;
  Taints taints;
  for (const auto& [key, op, values, bound] : requirements) {
    if (op != Requirement::Operator::kIn && op != Requirement::Operator::kExists) continue;
    const Symbol value = values.empty() ? symbols::Of("true") : values.front();
    if (IsOfTheMachine(dictionary[key], dictionary[value])) continue;
    pool.labels.Set(key, value);
    pool.name = Lowercase(dictionary[value]);
    for (const Toleration& each : dictionary[shape.tolerations]) {
      if (each.key == key && !HasTaint(taints, key)) {
        taints.push_back({key, each.value ? each.value : value,
                          each.effect == Effect::kAny ? Effect::kNoSchedule : each.effect});
      }
    }
  }
  pool.taints = dictionary.Intern(std::move(taints));
  pool.has_gpus = AmountOf(shape.requests, kGpu) > 0;
  return pool;
}

}  // namespace

bool IsHeldFixed(const Dictionary& dictionary, const Node& node) {
  return !node.group &&
         (IsProvisionedElsewhere(dictionary, node) || IsControlPlane(dictionary, node));
}

std::vector<Pool> FindPools(ControlPlane& plane, const LabelUse& use, const PodList& pods) {
  Snapshot& snapshot = plane.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  std::vector<Pool> pools;
  std::set<std::tuple<LabelSetId, TaintsId, bool>> known;
  const auto add = [&](Pool pool) {
    const bool is_new =
        known.emplace(dictionary.Intern(pool.labels), pool.taints, pool.has_gpus).second;
    if (is_new) pools.push_back(std::move(pool));
    return is_new;
  };
  NodeInspector inspector(dictionary, plane.options().autoscaler);
  for (const auto& [node, id] : ModelNodes(snapshot)) {
    if (!add(PoolOf(snapshot, node, use, inspector)) || !id) continue;
    for (const PodId pod : snapshot.PodsOn(id)) {
      const Cohort& cohort = snapshot.cohort(pod);
      if (cohort.IsItsNodesOwn() &&
          !plane.controllers().HasKnownController(snapshot.pod(pod).cohort)) {
        pools.back().own_pods.push_back(snapshot.pod(pod));
      }
    }
  }

  const bool has_models = !pools.empty();
  const bool has_gpus = std::ranges::any_of(pools, &Pool::has_gpus);
  if (std::ranges::all_of(pools, [](const Pool& pool) { return pool.taints != TaintsId(0); }))
    add({});
  for (const PodId pod : pods) {
    const Pool asked = PoolAskedFor(dictionary, snapshot.shape(pod));
    if (asked.labels.empty() ? !asked.has_gpus || has_gpus : has_models) continue;
    if (add(asked) && !asked.labels.empty()) {
      snapshot.notes().Assume(
          "With no nodes to go by, dedicated pools get the labels that pods select, and "
          "the taints that they tolerate under the same keys.");
    }
  }
  return pools;
}

std::vector<LabelSet> FindZones(Snapshot& snapshot, const LabelUse& use,
                                std::span<const std::string> asked, bool must_have_zones) {
  Dictionary& dictionary = snapshot.dictionary();
  std::map<std::string, LabelSet> known;
  const auto models = ModelNodes(snapshot);
  for (const auto& [node, id] : models) {
    const Symbol zone = ZoneOf(dictionary, node);
    if (!zone) continue;
    for (const Label& label : dictionary[node.labels]) {
      if (IsOfAZone(dictionary[label.key]))
        known[std::string(dictionary[zone])].Set(label.key, label.value);
    }
  }
  for (const NodeGroup& group : snapshot.cluster().groups) {
    for (const Symbol zone : group.zones) known.try_emplace(std::string(dictionary[zone]));
  }

  std::set<std::string> names(asked.begin(), asked.end());
  if (asked.empty()) {
    for (const auto& [name, labels] : known) names.insert(name);
  }
  if (names.empty() && (must_have_zones || use.Matters(symbols::kZone))) {
    for (const Symbol zone : use.ValuesOf(symbols::kZone)) names.emplace(dictionary[zone]);
    for (char letter = 'a'; names.size() < 3; ++letter)
      names.insert(fmt::format("zone-{}", letter));
    snapshot.notes().Assume(fmt::format("The zones are {} (--zones).",
                                        ListOf(std::vector(names.begin(), names.end()))));
  }
  std::vector<LabelSet> zones;
  for (const std::string& name : names)
    zones.emplace_back(known[name]).Set(symbols::kZone, dictionary.Intern(name));
  if (zones.empty()) zones.emplace_back();
  return zones;
}

}  // namespace plimsoll
