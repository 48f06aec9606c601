#include <map>

#include <fmt/core.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/timeline/simulated_cloud.h>

namespace plimsoll {
namespace {

AmountsId Overridden(Dictionary& dictionary, AmountsId base, AmountsId overrides) {
  Amounts amounts = dictionary[overrides];
  for (const Amount& amount : dictionary[base]) {
    if (std::ranges::count(amounts, amount.resource, &Amount::resource) == 0)
      amounts.push_back(amount);
  }
  std::ranges::sort(amounts, {}, &Amount::resource);
  return dictionary.Intern(std::move(amounts));
}

}  // namespace

ConditionsId ReadyConditions(Dictionary& dictionary, bool ready, Time since) {
  return dictionary.Intern(std::vector<NodeCondition>{
      {symbols::Of("Ready"), ready ? symbols::Of("True") : symbols::Of("Unknown"), since}});
}

SimulatedCloud::SimulatedCloud(Snapshot& snapshot)
    : snapshot_(snapshot), expected_(snapshot.cluster().groups.size()) {}

bool SimulatedCloud::IsBarred(const Node& node) const {
  return std::ranges::any_of(barred_, [&](const Selector& selector) {
    return Matches(snapshot_.dictionary(), selector, node);
  });
}

bool SimulatedCloud::CanBoot(NodeGroupId group) const {
  if (sold_out_.Contains(group)) return false;
  return barred_.empty() || !expected_[group] || !Bootable(group).empty();
}

void SimulatedCloud::IncreaseSize(NodeGroupId group, int count, const Node& expected) {
  std::int64_t total = count;
  for (const NodeGroup& each : snapshot_.cluster().groups) total += each.size;
  if (std::cmp_greater(total, limits::kNodes)) {
    throw InputError("the cluster would grow past the limit of " + Counted(limits::kNodes, "node"));
  }
  Expect(group, expected);
  snapshot_.Resize(group, snapshot_.group(group).size + count);
}

// A member of that zone, even one that is gone, knows all the labels that go with it.
Node SimulatedCloud::InZone(Node node, Symbol zone) const {
  Dictionary& dictionary = snapshot_.dictionary();
  const Symbol old_zone = ZoneOf(dictionary, node);
  const Symbol type = InstanceTypeOf(dictionary, node);
  const Node* peer = nullptr;
  for (const Node& member : snapshot_.cluster().nodes) {
    if (member.group != node.group || !symbols::HasText(member.name)) continue;
    if (node.drivers == DriversId(0)) node.drivers = member.drivers;
    if (!node.kubelet_version) node.kubelet_version = member.kubelet_version;
    if (peer == nullptr && ZoneOf(dictionary, member) == zone &&
        InstanceTypeOf(dictionary, member) == type) {
      peer = &member;
    }
  }
  if (!zone || zone == old_zone) return node;

  LabelSet labels = dictionary[peer != nullptr ? peer->labels : node.labels];
  for (const Label& label : dictionary[node.labels]) {
    if (label.value == old_zone) labels.Set(label.key, zone);
  }
  labels.Set(symbols::kZone, zone);
  node.labels = dictionary.Intern(std::move(labels));
  return node;
}

Node SimulatedCloud::AsItBoots(Node node) const {
  Dictionary& dictionary = snapshot_.dictionary();
  const NodeGroup& group = snapshot_.group(node.group);
  LabelSet labels = dictionary[node.labels];
  labels.Erase(symbols::kTemplateNode);
  for (const LabelSet* overrides : {&dictionary[group.reality.labels], &group.member_labels}) {
    for (const Label& label : *overrides) labels.Set(label.key, label.value);
  }
  node.labels = dictionary.Intern(std::move(labels));
  node.capacity = Overridden(dictionary, node.capacity, group.reality.capacity);
  node.allocatable = Overridden(dictionary, node.allocatable, group.reality.allocatable);
  if (!dictionary[group.reality.taints].empty()) node.taints = group.reality.taints;
  node.annotations = LabelSetId(0);
  node.provider_id = {};
  return node;
}

std::vector<Node> SimulatedCloud::Bootable(NodeGroupId group) const {
  std::vector<Node> nodes;
  const std::optional<Node>& expected = expected_[group];
  if (!expected || sold_out_.Contains(group)) return nodes;
  const std::vector<Symbol>& zones = snapshot_.group(group).zones;
  for (const Symbol zone : zones.empty() ? std::vector{Symbol()} : zones) {
    const Node node = AsItBoots(InZone(*expected, zone));
    if (!IsBarred(node)) nodes.push_back(node);
  }
  return nodes;
}

Symbol SimulatedCloud::NextName(const NodeGroup& group) {
  std::string stem = group.name;
  std::ranges::replace(stem, '/', '-');
  while (true) {
    // Not only a node that is there: pods may name one that is gone.
    const std::string name = fmt::format("{}{}{}", stem, kGeneratedInfix, ++last_serial_);
    if (!snapshot_.dictionary().Find(name)) return snapshot_.dictionary().Intern(name);
  }
}

std::vector<SimulatedCloud::Boot> SimulatedCloud::BootUpcoming(Time now) {
  Dictionary& dictionary = snapshot_.dictionary();
  IdVector<NodeGroupId, int> members(expected_.size());
  std::map<std::pair<NodeGroupId, Symbol>, int> in_zone;
  for (const NodeId id : snapshot_.nodes()) {
    const Node& node = snapshot_.node(id);
    if (!node.group) continue;
    ++members[node.group];
    ++in_zone[{node.group, ZoneOf(dictionary, node)}];
  }

  std::vector<Boot> boots;
  for (const NodeGroupId group : snapshot_.groups()) {
    if (members[group] >= snapshot_.group(group).size) continue;
    const std::vector<Node> kinds = Bootable(group);
    // The autoscaler gives up on nodes that never come.
    if (kinds.empty()) snapshot_.Resize(group, members[group]);
    const Symbol wanted = ZoneOf(dictionary, ExpectedOf(group));
    const auto is_wanted = [&](const Node& node) { return ZoneOf(dictionary, node) == wanted; };
    for (int count = members[group]; count < snapshot_.group(group).size; ++count) {
      Node node = std::ranges::min(kinds, {}, [&](const Node& kind) {
        return std::pair(in_zone[{group, ZoneOf(dictionary, kind)}], !is_wanted(kind));
      });
      ++in_zone[{group, ZoneOf(dictionary, node)}];
      node.name = node.hostname = NextName(snapshot_.group(group));
      node.created = now;
      node.conditions = ReadyConditions(dictionary, true, now);
      boots.push_back(
          {snapshot_.AddNode(node), !is_wanted(node) && std::ranges::any_of(kinds, is_wanted)});
    }
  }
  return boots;
}

}  // namespace plimsoll
