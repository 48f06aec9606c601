#include <algorithm>
#include <map>

#include <plimsoll/cloud/group_resizer.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {
namespace {

AmountsId WithOverrides(Dictionary& dictionary, AmountsId base, AmountsId overrides) {
  Amounts amounts = dictionary[overrides];
  for (const Amount& amount : dictionary[base]) {
    if (std::ranges::count(amounts, amount.resource, &Amount::resource) == 0)
      amounts.push_back(amount);
  }
  std::ranges::sort(amounts, {}, &Amount::resource);
  return dictionary.Intern(std::move(amounts));
}

}  // namespace

GroupResizer::GroupResizer(Snapshot& snapshot, Cloud& cloud) : snapshot_(snapshot), cloud_(cloud) {
  expected_->resize(snapshot.cluster().groups.size());
  give_ups_->resize(snapshot.cluster().groups.size());
}

bool GroupResizer::CanBoot(NodeGroupId group) const {
  if (cloud_.IsSoldOut(group)) return false;
  // Computing the offerings takes a pass over all nodes, so do it only if an outage has a selector.
  const auto has_selector = [](const Outage& outage) { return outage.nodes || outage.offerings; };
  return std::ranges::none_of(cloud_.outages(), has_selector) || !ExpectedOf(group) ||
         !OfferingsOf(group).empty();
}

void GroupResizer::IncreaseSize(NodeGroupId group, int count) {
  CheckNodeLimit(snapshot_, count);
  snapshot_.Resize(group, snapshot_.group(group).size + count);
}

void GroupResizer::GiveUp(NodeGroupId group, int count) {
  snapshot_.Resize(group, snapshot_.group(group).size - count);
  ++(*give_ups_)[group];
}

int GroupResizer::Shortage(NodeGroupId group) const {
  return snapshot_.group(group).size - snapshot_.CountMembers(group) -
         static_cast<int>(cloud_.BootingIn(group).size());
}

// Returns `node` as it would be in `zone`. A current or former member of the group in that zone
// supplies the other labels that vary by zone.
Node GroupResizer::InZone(Node node, Symbol zone) const {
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

Node GroupResizer::AsItBoots(Node node) const {
  Dictionary& dictionary = snapshot_.dictionary();
  const NodeGroup& group = snapshot_.group(node.group);
  LabelSet labels = dictionary[node.labels];
  labels.Erase(symbols::kTemplateNode);
  for (const LabelSet* overrides : {&dictionary[group.actual_node.labels], &group.member_labels}) {
    for (const Label& label : *overrides) labels.Set(label.key, label.value);
  }
  const bool had_gpus = AmountOf(dictionary[node.capacity], kGpu) > 0;
  node.capacity = WithOverrides(dictionary, node.capacity, group.actual_node.capacity);
  if (had_gpus && AmountOf(dictionary[node.capacity], kGpu) == 0) {
    // With such a label, the node would seem to wait for its GPUs for ever.
    for (const Symbol key : GpuLabels()) labels.Erase(key);
  }
  node.labels = dictionary.Intern(std::move(labels));
  node.allocatable = WithOverrides(dictionary, node.allocatable, group.actual_node.allocatable);
  if (!dictionary[group.actual_node.taints].empty()) node.taints = group.actual_node.taints;
  if (group.actual_node.slices) node.slices = group.actual_node.slices;
  node.annotations = LabelSetId(0);
  node.provider_id = {};
  return node;
}

std::vector<Offering> GroupResizer::OfferingsOf(NodeGroupId group) const {
  std::vector<Offering> offerings;
  const std::optional<Node>& expected = ExpectedOf(group);
  if (!expected || cloud_.IsSoldOut(group)) return offerings;
  const std::vector<Symbol>& zones = snapshot_.group(group).zones;
  for (const Symbol zone : zones.empty() ? std::vector{Symbol()} : zones) {
    const Offering offering = cloud_.OfferingOf(AsItBoots(InZone(*expected, zone)));
    if (cloud_.CanLaunch(offering)) offerings.push_back(offering);
  }
  return offerings;
}

bool GroupResizer::LaunchMissing(NodeGroupId group, Time now) {
  const std::vector<Offering> offerings = OfferingsOf(group);
  if (offerings.empty()) return false;
  const Dictionary& dictionary = snapshot_.dictionary();
  std::map<Symbol, int> in_zone;
  for (const Cloud::Machine& machine : cloud_.BootingIn(group)) ++in_zone[machine.offering.zone];
  for (const NodeId id : snapshot_.nodes()) {
    if (snapshot_.node(id).group == group) ++in_zone[ZoneOf(dictionary, snapshot_.node(id))];
  }

  const Symbol expected_zone = ZoneOf(dictionary, ExpectedOf(group).value_or(Node()));
  bool used_another_zone = false;
  for (int count = Shortage(group); count > 0; --count) {
    const Offering chosen = std::ranges::min(offerings, {}, [&](const Offering& each) {
      return std::pair(in_zone[each.zone], each.zone != expected_zone);
    });
    ++in_zone[chosen.zone];
    used_another_zone |= chosen.zone != expected_zone;
    cloud_.Launch(chosen, now);
  }
  return used_another_zone && std::ranges::count(offerings, expected_zone, &Offering::zone) > 0;
}

bool GroupResizer::LaunchIn(NodeGroupId group, Symbol zone, Time now) {
  const std::vector<Offering> offerings = OfferingsOf(group);
  const auto found = std::ranges::find(offerings, zone, &Offering::zone);
  if (found == offerings.end()) return false;
  cloud_.Launch(*found, now);
  return true;
}

bool GroupResizer::Reconcile(Time now) {
  bool used_another_zone = false;
  for (const NodeGroupId group : snapshot_.groups()) {
    if (snapshot_.group(group).type != NodeGroup::Type::kNodeGroup) continue;
    while (Shortage(group) < 0 && !cloud_.BootingIn(group).empty())
      cloud_.Cancel(cloud_.BootingIn(group).back().id);
    if (Shortage(group) > 0) used_another_zone |= LaunchMissing(group, now);
  }
  return used_another_zone;
}

}  // namespace plimsoll
