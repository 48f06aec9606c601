#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/engine/cluster_autoscaler/groups/found_group.h>

namespace plimsoll {
namespace {

// Whether `name` is certainly the group's.
bool IsCalled(const FoundGroup& found, const std::string& name) {
  return name == found.group.provider_name ||
         (!found.name_ending.empty() && name.ends_with(found.name_ending));
}

// Whether a provider could have derived `name` from the label of a group that has no name yet.
bool CouldBeCalled(const FoundGroup& found, const std::string& name) {
  if (!found.group.provider_name.empty() || !CouldBeNameOf(found.pool_label, found.pool, name)) {
    return false;
  }
  if (found.zone.empty()) return true;
  // The names of GKE's nodes tell the pool web from the pool spot-web.
  const std::string& ending = found.name_ending;
  const std::string stem = ending.substr(0, ending.rfind("-" + found.pool + "-"));
  return name.find("/zones/" + found.zone + "/") != std::string::npos &&
         (ending.empty() || name.find(stem + "-" + found.pool + "-") != std::string::npos);
}

// Returns the groups that have this name for certain: one, or the zones of a GKE pool.
std::vector<FoundGroup*> GroupsCalled(const std::string& name, FoundGroups& groups) {
  std::vector<FoundGroup*> named;
  for (auto& [own_name, found] : groups) {
    if (IsCalled(found, name)) {
      found.group.provider_name = name;
      return {&found};
    }
    if (name == own_name || (name == found.pool && !found.zone.empty())) named.push_back(&found);
  }
  return named;
}

// Gives the name to the group from whose label it is derived, and returns that group, if any.
std::vector<FoundGroup*> GroupsDeriving(const std::string& name, FoundGroups& groups) {
  FoundGroup* longest = nullptr;
  for (auto& [own_name, found] : groups) {
    if (found.group.reported || !CouldBeCalled(found, name)) continue;
    if (longest == nullptr || found.pool.size() > longest->pool.size()) longest = &found;
  }
  if (longest == nullptr) return {};
  longest->group.provider_name = name;
  return {longest};
}

void TakeStatus(const GroupStatus& status, FoundGroup& found) {
  NodeGroup& group = found.group;
  const GroupDescription& description = found.description;
  if (!description.declares_max) group.max_size = status.max_size;
  if (!description.declares_min) group.min_size = std::min(status.min_size, group.max_size);
  group.max_size = std::max(group.max_size, group.min_size);
  group.max_is_assumed = false;
  // Take only the number of upcoming nodes from the status, which may be older than the node list.
  if (!description.group.status().has_target_size()) {
    group.size = static_cast<int>(found.members.size()) +
                 std::max(0, status.target - std::max(0, status.registered));
  }
  group.reported = status;
}

// The autoscaler's status lists every group that it manages, so any other group has a fixed size.
void HoldFixedWhatIsNotReported(FoundGroups& groups, Notes& notes) {
  std::vector<std::string> fixed;
  for (auto& [name, found] : groups) {
    const bool exists = !found.members.empty() || found.description.is_listed;
    if (found.group.reported || found.description.declares_max || !exists) continue;
    HoldFixed(found);
    fixed.push_back(name);
  }
  if (fixed.empty()) return;
  notes.Assume(fmt::format("The autoscaler's status does not list {}, so it does not resize {}.",
                           ListOf(fixed), fixed.size() == 1 ? "it" : "them"));
}

}  // namespace

void NameAsProviderWould(const Cluster& cluster, FoundGroup& found) {
  const Dictionary& dictionary = cluster.dictionary;
  if (!found.members.empty()) {
    found.name_ending = GroupNameEnding(dictionary, cluster.nodes[found.members.front()]);
  }
  const LabelSet& labels = found.group.member_labels;
  for (const GroupLabel& label : GroupLabels()) {
    found.pool = dictionary[labels.Get(dictionary.Find(label.key))];
    if (found.pool.empty()) continue;
    found.pool_label = label.key;
    if (label.one_group_a_zone) found.zone = dictionary[labels.Get(symbols::kZone)];
    if (label.name_after.empty()) return;
    found.group.likely_name = found.name_ending.empty() ? fmt::format("{}{}{}", label.name_before,
                                                                      found.pool, label.name_after)
                                                        : found.name_ending;
    return;
  }
}

void HoldFixedWhatIsNotAutoscaled(FoundGroups& groups, Notes& notes) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (auto& [name, found] : groups) {
    const GroupDescription& description = found.description;
    if (description.why_fixed.empty() || description.declares_max || found.group.reported) continue;
    HoldFixed(found);
    by_reason[description.why_fixed].push_back(name);
  }
  for (const auto& [reason, names] : by_reason) {
    notes.Assume(fmt::format("The autoscaler does not resize {}: {}.", ListOf(names), reason));
  }
}

void TakeReportedSizes(std::span<const GroupStatus> reported, FoundGroups& groups, Notes& notes) {
  // Match each entry of the status to one group. Exact names go first. Of the rest, entries with
  // nodes go first, because an empty group that no file describes is not in `groups`, and its entry
  // must not take another's group.
  std::vector<const GroupStatus*> uncertain;
  for (const GroupStatus& status : reported) {
    const std::vector<FoundGroup*> named = GroupsCalled(status.name, groups);
    for (FoundGroup* found : named) TakeStatus(status, *found);
    if (named.empty()) uncertain.push_back(&status);
  }
  std::ranges::stable_partition(uncertain,
                                [](const GroupStatus* each) { return each->registered > 0; });

  std::vector<std::string> unmatched;
  bool accounts_for_all_nodes = !reported.empty();
  for (const GroupStatus* status : uncertain) {
    const std::vector<FoundGroup*> named = GroupsDeriving(status->name, groups);
    for (FoundGroup* found : named) TakeStatus(*status, *found);
    if (!named.empty()) continue;
    unmatched.push_back(status->name);
    accounts_for_all_nodes &= status->registered == 0;
  }
  if (!unmatched.empty()) {
    notes.Warn(
        fmt::format("The autoscaler's status lists groups that match none here: {}. If such a "
                    "group is empty, describe it in a NodeGroup or a listing. If it has nodes, set "
                    "spec.providerName in its NodeGroup to that name.",
                    ListOf(unmatched)));
  }
  if (accounts_for_all_nodes) HoldFixedWhatIsNotReported(groups, notes);
}

void TakeSizes(const NamedBounds& sizes, FoundGroups& groups, Notes& notes) {
  std::vector<FoundGroup*> named = GroupsCalled(sizes.name, groups);
  if (named.empty()) named = GroupsDeriving(sizes.name, groups);
  // Hetzner's form is MIN:MAX:TYPE:REGION:NAME.
  if (const auto parts = Split(sizes.name, ":"); named.empty() && parts.size() == 3) {
    named = GroupsCalled(std::string(parts.back()), groups);
  }
  for (FoundGroup* found : named) {
    NodeGroup& group = found->group;
    group.min_size = static_cast<int>(sizes.bounds.min);
    group.max_size = static_cast<int>(sizes.bounds.max);
    group.max_is_assumed = false;
    // A pool that has total sizes is given new ones.
    if (group.totals && sizes.name == found->pool) {
      group.totals = {std::exchange(group.min_size, 0), group.max_size};
    }
    found->description.lacks_discovery_tag = false;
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

void HoldFixed(FoundGroup& found) {
  NodeGroup& group = found.group;
  group.min_size = group.max_size =
      found.members.empty() ? group.size : static_cast<int>(found.members.size());
  group.max_is_assumed = false;
  group.totals.reset();
}

}  // namespace plimsoll
