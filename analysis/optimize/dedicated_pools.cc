#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/analysis/optimize/dedicated_pools.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/autoscaling/node_health.h>

namespace plimsoll {
namespace {

constexpr std::string_view kAksShortPoolLabel = "agentpool";

bool IsOfAZone(std::string_view key) {
  return key.ends_with("/zone") || key.ends_with("/zone-id") || key.ends_with("/region");
}

// Whether the label or taint follows from the instance or its location, and so cannot define a
// dedicated pool.
bool IsOfTheMachine(std::string_view key, std::string_view value) {
  const auto is_key = [&](const CapacityLabel& label) { return label.key == key; };
  return IsOfAZone(key) || key.ends_with("kubernetes.io/arch") ||
         key.ends_with("kubernetes.io/instance-type") ||
         (key.ends_with("kubernetes.io/os") && value == "linux") ||
         key == "kubernetes.io/hostname" || key == "<node name>" || key.ends_with("-family") ||
         key.starts_with("karpenter.k8s.aws/instance-") ||
         std::ranges::any_of(CapacityLabels(), is_key);
}

// The existing nodes that may be replaced, followed by the node groups' templates.
std::vector<std::pair<Node, NodeId>> ModelNodes(const Snapshot& snapshot) {
  std::vector<std::pair<Node, NodeId>> models;
  for (const NodeId id : snapshot.nodes()) {
    if (!IsHeldFixed(snapshot, snapshot.node(id))) models.emplace_back(snapshot.node(id), id);
  }
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    if (group.deleted || !group.template_node) continue;
    models.emplace_back(*group.template_node, NodeId()).first.group = id;
  }
  return models;
}

DedicatedPool DedicatedPoolOf(Snapshot& snapshot, const Node& node, const LabelUse& use,
                              NodeInspector& inspector) {
  Dictionary& dictionary = snapshot.dictionary();
  DedicatedPool pool{.gpu_model = GpuModelOf(snapshot.cluster(), node),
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
  for (const std::string_view key :
       {kEksctlGroupLabel, kEksGroupLabel, kGkePoolLabel, kAksPoolLabel, kAksShortPoolLabel}) {
    if (const Symbol name = pool.labels.Get(dictionary.Find(key)))
      pool.fixed_name = dictionary[name];
  }
  if (!pool.labels.empty() || pool.taints != TaintsId(0)) {
    pool.name = node.group ? snapshot.group(node.group).name : "dedicated";
  }
  return pool;
}

// Infers a dedicated pool from a pod's node selector and affinity. The pool is tainted with the
// selected keys that the pod tolerates.
DedicatedPool DedicatedPoolSelectedBy(Dictionary& dictionary, const Shape& shape) {
  const NodeSelection& selection = dictionary[shape.selection];
  std::vector<Requirement> requirements = selection.labels.requirements;
  if (!selection.terms.empty())
    std::ranges::copy(selection.terms.front().requirements, std::back_inserter(requirements));
  DedicatedPool pool;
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

bool IsHeldFixed(const Snapshot& snapshot, const Node& node) {
  if (node.group) return snapshot.group(node.group).type != NodeGroup::Type::kNodeGroup;
  return IsProvisionedElsewhere(snapshot.dictionary(), node) ||
         IsControlPlane(snapshot.dictionary(), node);
}

MachineTaints FindMachineTaints(ControlPlane& plane) {
  Snapshot& snapshot = plane.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  NodeInspector inspector(dictionary, plane.components().node_health);
  MachineTaints found;
  const auto add = [&](const Taint& taint) {
    const auto is_same = [&](const Taint& other) { return other.Fields() == taint.Fields(); };
    if (std::ranges::none_of(found.taints, is_same)) found.taints.push_back(taint);
  };
  const Symbol arch_key = dictionary.Intern("kubernetes.io/arch");
  std::map<std::string, bool> all_tainted;
  for (const auto& [node, id] : ModelNodes(snapshot)) {
    const Taints& taints = dictionary[inspector.LastingTaints(node.taints)];
    for (const Taint& taint : taints) {
      if (IsOfTheMachine(dictionary[taint.key], dictionary[taint.value])) add(taint);
    }
    const auto note = [&](std::string_view trait) {
      all_tainted.try_emplace(std::string(trait), true).first->second &= !taints.empty();
    };
    if (IsSpot(snapshot.cluster(), node)) note("spot");
    if (IsArm(snapshot.cluster(), node)) note("arm64");
  }
  // GKE taints every new Arm pool.
  if (plane.components().platform == Platform::kGke && !all_tainted.contains("arm64"))
    add({arch_key, dictionary.Intern("arm64")});
  for (const auto& [trait, is_tainted] : all_tainted) {
    if (is_tainted) found.always_tainted.insert(trait);
  }
  return found;
}

std::vector<DedicatedPool> FindDedicatedPools(ControlPlane& plane, const LabelUse& use,
                                              const PodList& pods) {
  Snapshot& snapshot = plane.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  std::vector<DedicatedPool> pools;
  std::set<std::tuple<LabelSetId, TaintsId, bool>> known;
  const auto add = [&](DedicatedPool pool) {
    const bool is_new =
        known.emplace(dictionary.Intern(pool.labels), pool.taints, pool.has_gpus).second;
    if (is_new) pools.push_back(std::move(pool));
    return is_new;
  };
  NodeInspector inspector(dictionary, plane.components().node_health);
  for (const auto& [node, id] : ModelNodes(snapshot)) {
    if (!add(DedicatedPoolOf(snapshot, node, use, inspector)) || !id) continue;
    for (const PodId pod : snapshot.PodsOn(id)) {
      const Cohort& cohort = snapshot.cohort(pod);
      if (cohort.IsItsNodesOwn() &&
          !plane.controllers().HasKnownController(snapshot.pod(pod).cohort)) {
        pools.back().own_pods.push_back(snapshot.pod(pod));
      }
    }
  }

  const bool has_models = !pools.empty();
  const bool has_gpus = std::ranges::any_of(pools, &DedicatedPool::has_gpus);
  if (std::ranges::all_of(pools,
                          [](const DedicatedPool& pool) { return pool.taints != TaintsId(0); }))
    add({});
  for (const PodId pod : pods) {
    const DedicatedPool asked = DedicatedPoolSelectedBy(dictionary, snapshot.shape(pod));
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
    snapshot.notes().Assume(fmt::format("The zones are {} (--zones).", ListOf(names)));
  }
  std::vector<LabelSet> zones;
  for (const std::string& name : names)
    zones.emplace_back(known[name]).Set(symbols::kZone, dictionary.Intern(name));
  if (zones.empty()) zones.emplace_back();
  return zones;
}

}  // namespace plimsoll
