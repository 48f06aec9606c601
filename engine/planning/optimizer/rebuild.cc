#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/planning/optimizer/rebuild.h>

namespace plimsoll {
namespace {

bool IsMovable(const Snapshot& snapshot, PodId id) {
  const Pod& pod = snapshot.pod(id);
  const Cohort& cohort = snapshot.cohort(id);
  return pod.IsActive() && pod.state != Pod::State::kElsewhere && !cohort.IsItsNodesOwn() &&
         !(pod.node && IsHeldFixed(snapshot.dictionary(), snapshot.node(pod.node)));
}

// "system-m6i-large-spot", and fit to be a label's value.
std::string NameOf(const Offer& offer, std::set<std::string>& taken) {
  std::string stem = Lowercase(
      fmt::format("{}{}{}{}", offer.pool->name.substr(0, 20), offer.pool->name.empty() ? "" : "-",
                  offer.type->name.substr(0, 30), offer.spot ? "-spot" : ""));
  std::ranges::replace_if(
      stem, [](char each) { return (each < 'a' || each > 'z') && (each < '0' || each > '9'); },
      '-');
  std::string name = stem;
  for (int serial = 2; !taken.insert(name).second; ++serial)
    name = fmt::format("{}-{}", stem, serial);
  return name;
}

kube::NodeGroup DescribeGroup(const Snapshot& snapshot, const Offer& offer, const std::string& name,
                              std::span<const NodeId> members, bool keeps_size) {
  const Dictionary& dictionary = snapshot.dictionary();
  const int size = static_cast<int>(members.size());
  kube::NodeGroup group;
  group.mutable_metadata()->set_name(name);
  kube::NodeGroup::Spec& spec = *group.mutable_spec();
  spec.set_min_size(keeps_size ? size : 0);
  spec.set_max_size(std::max(10, 3 * size));
  SetValue(*spec.mutable_node_selector(), kOwnGroupLabel, name);
  spec.set_instance_type(offer.type->name);
  spec.set_capacity_type(offer.spot ? "spot" : "on-demand");
  if (!offer.price.estimated) spec.set_hourly_price(offer.price.hourly);
  *spec.mutable_template_() = ExportTemplate(dictionary, snapshot.node(members.front()));
  std::set<std::string_view> zones;
  for (const NodeId node : members) {
    if (const Symbol zone = ZoneOf(dictionary, snapshot.node(node))) zones.insert(dictionary[zone]);
  }
  for (const std::string_view zone : zones) spec.add_zones(std::string(zone));
  group.mutable_status()->set_target_size(size);
  return group;
}

NodeId BuildNode(Planner& planner, const Market& market, SlotId id, const std::string& group,
                 std::size_t serial) {
  Snapshot& snapshot = planner.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  const Slot& slot = market.slots[id];
  Node node = slot.node;
  LabelSet labels = dictionary[node.labels];
  labels.Set(dictionary.Intern(kOwnGroupLabel), dictionary.Intern(group));
  node.labels = dictionary.Intern(std::move(labels));
  node.allocatable = market.offers[slot.offer].node.allocatable;
  node.name = node.hostname =
      dictionary.Intern(fmt::format("{}{}{}", group, kGeneratedInfix, serial));
  node.created = planner.now();
  const NodeId added = snapshot.AddNode(node);
  planner.controllers().NoteNode(added);
  for (Pod daemon : slot.daemons) {
    daemon.pinned_node = node.name;
    planner.scheduler().Start(planner.controllers().control().CreateCopy(daemon), added,
                              planner.now());
  }
  return added;
}

}  // namespace

void MakeAllPods(Planner& planner) {
  Snapshot& snapshot = planner.snapshot();
  const StatusId running = RunningStatus(snapshot.dictionary());
  for (bool has_started = true; std::exchange(has_started, false);) {
    planner.RunControllers();
    for (const PodId pod : snapshot.pending_pods().ToVector()) {
      if (snapshot.pod(pod).status == running || snapshot.shape(pod).gated) continue;
      snapshot.SetStatus(pod, running);
      planner.controllers().control().Touch(pod);
      has_started = true;
    }
  }
}

PodList MovablePods(const Snapshot& snapshot) {
  PodList pods;
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (IsMovable(snapshot, pod)) pods.push_back(pod);
  }
  std::ranges::stable_partition(
      pods, [&](PodId pod) { return static_cast<bool>(snapshot.pod(pod).node); });
  return pods;
}

void ClearNodes(Planner& planner, const PodList& movable) {
  Snapshot& snapshot = planner.snapshot();
  PodControl& control = planner.controllers().control();
  for (const PodId pod : movable) {
    if (snapshot.pod(pod).node) snapshot.Unbind(pod);
  }
  for (const PodId pod : snapshot.pending_pods().ToVector()) {
    if (snapshot.cohort(pod).is_daemon) control.Remove(pod);
  }
  for (const NodeId node : snapshot.nodes().ToVector()) {
    if (IsHeldFixed(snapshot.dictionary(), snapshot.node(node))) continue;
    for (const PodId pod : PodList(snapshot.PodsOn(node))) control.Remove(pod);
    snapshot.RemoveNode(node);
  }
}

std::vector<std::pair<OfferId, kube::NodeGroup>> BuildNodes(Planner& planner, const Market& market,
                                                            const Proof& proof, bool keeps_size) {
  Snapshot& snapshot = planner.snapshot();
  struct Members {
    std::string name;
    std::vector<NodeId> nodes;
  };
  std::map<OfferId, Members> by_offer;
  std::set<std::string> names;
  for (const auto& [slot, pods] : proof.layout) {
    const OfferId offer = market.slots[slot].offer;
    auto& [name, nodes] = by_offer[offer];
    if (name.empty()) name = NameOf(market.offers[offer], names);
    nodes.push_back(BuildNode(planner, market, slot, name, nodes.size() + 1));
    for (const PodId pod : pods) planner.scheduler().Start(pod, nodes.back(), planner.now());
  }
  for (const PodId pod : snapshot.pending_pods().ToVector()) {
    if (!snapshot.shape(pod).gated) snapshot.SetStatus(pod, NewPodStatus(snapshot.dictionary()));
  }

  std::vector<std::pair<OfferId, kube::NodeGroup>> groups;
  groups.reserve(by_offer.size());
  for (const auto& [offer, members] : by_offer) {
    groups.emplace_back(offer, DescribeGroup(snapshot, market.offers[offer], members.name,
                                             members.nodes, keeps_size));
  }
  std::ranges::stable_sort(groups, std::greater(), [&](const auto& entry) {
    return market.offers[entry.first].price.hourly * entry.second.status().target_size();
  });
  return groups;
}

}  // namespace plimsoll
