#include <algorithm>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/groups/found_group.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/providers.h>

namespace plimsoll {
namespace {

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
    } else if (!found.name_ending.empty() && name.ends_with(found.name_ending)) {
      found.group.provider_name = name;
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

// The autoscaler lists every group that it manages.
void HoldFixedWhatIsNotReported(FoundGroups& groups, Notes& notes) {
  std::vector<std::string> fixed;
  for (auto& [name, found] : groups) {
    NodeGroup& group = found.group;
    if (group.reported || found.description.declares_max || found.members.empty()) continue;
    group.min_size = group.max_size = static_cast<int>(found.members.size());
    group.max_is_assumed = false;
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
    if (label.one_group_a_zone) found.zone = dictionary[labels.Get(symbols::kZone)];
    if (label.name_after.empty()) return;
    found.group.likely_name =
        fmt::format("{}{}{}", label.name_before, found.pool, label.name_after);
    return;
  }
}

void TakeReportedSizes(std::span<const GroupStatus> reported, FoundGroups& groups, Notes& notes) {
  std::vector<std::string> unmatched;
  bool accounts_for_all_nodes = !reported.empty();
  for (const GroupStatus& status : reported) {
    const std::vector<FoundGroup*> named = GroupsCalled(status.name, groups);
    if (named.empty()) {
      unmatched.push_back(status.name);
      accounts_for_all_nodes &= status.registered == 0;
    }
    for (FoundGroup* found : named) {
      NodeGroup& group = found->group;
      const GroupDescription& description = found->description;
      if (!description.declares_max) group.max_size = status.max_size;
      if (!description.declares_min) group.min_size = std::min(status.min_size, group.max_size);
      group.max_size = std::max(group.max_size, group.min_size);
      group.max_is_assumed = false;
      // Only what is on its way: the status may be older than the list of nodes.
      if (!description.group.status().has_target_size()) {
        group.size = static_cast<int>(found->members.size()) +
                     std::max(0, status.target - std::max(0, status.registered));
      }
      group.reported = status;
    }
  }
  if (!unmatched.empty()) {
    notes.Warn(fmt::format(
        "The autoscaler's status lists groups that match none here: {}. If one has no nodes now, "
        "describe it in a NodeGroup; else give its NodeGroup that spec.providerName.",
        ListOf(unmatched)));
  }
  if (accounts_for_all_nodes) HoldFixedWhatIsNotReported(groups, notes);
}

void TakeSizes(const NamedBounds& sizes, FoundGroups& groups, Notes& notes) {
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

}  // namespace plimsoll
