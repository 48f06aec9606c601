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
  if (std::ranges::count(sold_out_, group) > 0) return false;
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
  if (!expected || std::ranges::count(sold_out_, group) > 0) return nodes;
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

std::vector<SimulatedCloud::Machine> SimulatedCloud::Launch(NodeGroupId group, int count,
                                                            std::span<const Node> booting) const {
  const std::vector<Node> kinds = Bootable(group);
  if (kinds.empty()) return {};
  const auto zone_of = [&](const Node& node) { return ZoneOf(snapshot_.dictionary(), node); };
  std::map<Symbol, int> in_zone;
  for (const Node& node : booting) ++in_zone[zone_of(node)];
  for (const NodeId id : snapshot_.nodes()) {
    if (snapshot_.node(id).group == group) ++in_zone[zone_of(snapshot_.node(id))];
  }

  const Symbol wanted = zone_of(ExpectedOf(group));
  const auto is_wanted = [&](const Node& node) { return zone_of(node) == wanted; };
  std::vector<Machine> machines;
  for (; count > 0; --count) {
    const Node node = std::ranges::min(kinds, {}, [&](const Node& kind) {
      return std::pair(in_zone[zone_of(kind)], !is_wanted(kind));
    });
    ++in_zone[zone_of(node)];
    machines.push_back({node, !is_wanted(node) && std::ranges::any_of(kinds, is_wanted)});
  }
  return machines;
}

std::vector<SimulatedCloud::Machine> SimulatedCloud::LaunchUpcoming() {
  std::vector<Machine> all;
  for (const NodeGroupId group : snapshot_.groups()) {
    const int missing = snapshot_.group(group).size - snapshot_.CountMembers(group);
    if (missing <= 0) continue;
    const std::vector<Machine> machines = Launch(group, missing);
    if (machines.empty()) snapshot_.Resize(group, snapshot_.CountMembers(group));
    all.insert(all.end(), machines.begin(), machines.end());
  }
  return all;
}

NodeId SimulatedCloud::Join(Node node, Time now) {
  node.name = node.hostname = NextName(snapshot_.group(node.group));
  node.created = now;
  node.conditions = ReadyConditions(snapshot_.dictionary(), true, now);
  return snapshot_.AddNode(node);
}

}  // namespace plimsoll
