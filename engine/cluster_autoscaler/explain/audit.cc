#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platform_table.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/cluster_autoscaler/explain/explain.h>
#include <plimsoll/engine/cluster_autoscaler/template_provider.h>

namespace plimsoll {
namespace {

// The label keys in pods' node selectors and node affinity. Zone labels are left out, because a
// group's members are expected to differ in zone.
std::set<Symbol> LabelsThatPodsChooseBy(const Dictionary& dictionary) {
  std::set<Symbol> keys = LabelsThatPodsRequire(dictionary);
  std::erase_if(keys, [&](Symbol key) { return dictionary[key].ends_with("/zone"); });
  return keys;
}

// Machines of one type differ by a percent or two in memory.
bool DifferInSize(const Amounts& one, const Amounts& other) {
  return std::ranges::any_of(std::array{kCpu, kMemory, kPodSlots, kGpu}, [&](ResourceId resource) {
    const auto [less, more] = std::minmax({AmountOf(one, resource), AmountOf(other, resource)});
    return more - less > more / 20;
  });
}

std::vector<std::string> DifferencesAmong(const Snapshot& snapshot, std::span<const NodeId> members,
                                          NodeInspector& inspector, const std::set<Symbol>& keys) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::set<std::string> differences;
  for (const NodeId id : members) {
    const Node& first = snapshot.node(members.front());
    const Node& node = snapshot.node(id);
    if (InstanceTypeOf(dictionary, node) != InstanceTypeOf(dictionary, first)) {
      differences.insert("instance type");
    }
    if (DifferInSize(dictionary[node.allocatable], dictionary[first.allocatable])) {
      differences.insert("size");
    }
    if (inspector.LastingTaints(node.taints) != inspector.LastingTaints(first.taints)) {
      differences.insert("taints");
    }
    if (node.labels == first.labels) continue;
    for (const Symbol key : keys) {
      if (dictionary[node.labels].Get(key) == dictionary[first.labels].Get(key)) continue;
      differences.insert(fmt::format("the label {}", dictionary[key]));
    }
  }
  return {differences.begin(), differences.end()};
}

// The autoscaler takes a node without its provider's GPU label to be ready, even while the device
// plugin has not registered its GPUs.
void AuditGpuLabels(Snapshot& snapshot, NodeGroupId id, std::span<const NodeId> members,
                    Platform platform) {
  const Dictionary& dictionary = snapshot.dictionary();
  const auto has_gpus = [&](NodeId node) {
    return AmountOf(dictionary[snapshot.node(node).allocatable], kGpu) > 0;
  };
  const auto peer = std::ranges::find_if(members, has_gpus);
  if (peer == members.end()) return;
  std::vector<std::string> names;
  for (const NodeId member : members) {
    const bool is_alike = InstanceTypeOf(dictionary, snapshot.node(member)) ==
                          InstanceTypeOf(dictionary, snapshot.node(*peer));
    if (is_alike && !has_gpus(member)) names.push_back(snapshot.cluster().NameOf(member));
  }
  if (names.empty()) return;
  const std::string_view label = TraitsOf(platform).gpu_label;
  snapshot.notes().Warn(fmt::format(
      "{} of {} {} no GPU yet, and no label {}. So the autoscaler does not wait for the GPUs, and "
      "may add another node.",
      ListOf(names, 3), snapshot.group(id).name, names.size() == 1 ? "has" : "have",
      label.empty() ? "for the GPU's type" : label));
}

void AuditMembers(Snapshot& snapshot, const AutoscalerOptions& options, Present now) {
  NodeInspector inspector(snapshot.dictionary(), options.node_health);
  const ClusterState state = ClusterStateOf(snapshot, inspector, options, now);
  const std::set<Symbol> keys = LabelsThatPodsChooseBy(snapshot.dictionary());
  Templates templates;
  for (const NodeGroupId id : snapshot.groups()) {
    const auto differences = DifferencesAmong(snapshot, state.groups[id].usable, inspector, keys);
    if (differences.empty()) continue;
    AuditGpuLabels(snapshot, id, state.groups[id].usable, options.node_groups.platform);
    if (templates.empty()) {
      templates = TemplateProvider(snapshot, inspector, options).Make(state, now);
    }
    const Symbol member = templates[id].value_or(NodeTemplate()).member;
    snapshot.notes().Warn(fmt::format(
        "The members of {} differ in {}. The autoscaler may take any for its template; here it is "
        "{}.",
        snapshot.group(id).name, ListOf(differences),
        member ? snapshot.dictionary()[member] : "spec.template"));
  }
}

}  // namespace

void AuditGroups(Snapshot& snapshot, const AutoscalerOptions& options, Time now) {
  AuditMembers(snapshot, options, {now});
  for (const NodeGroup& group : snapshot.cluster().groups) {
    if (!group.reported) continue;
    if (!group.reported->healthy) {
      snapshot.notes().Warn(fmt::format(
          "The autoscaler's status calls {} Unhealthy: too many of its nodes are unready or have "
          "not registered, and it does not grow such a group.",
          group.name));
    }
    if (group.reported->scale_up != "Backoff") continue;
    const std::string& code = group.reported->error_code;
    snapshot.notes().Warn(fmt::format(
        "The autoscaler has backed off from {}{}. The group is taken to work again; if it does "
        "not, add --stock-out {}.",
        group.name, code.empty() ? "" : " after the error " + Quoted(code), ShellWord(group.name)));
  }
}

}  // namespace plimsoll
