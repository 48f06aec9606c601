#include <set>

#include <fmt/core.h>

#include <plimsoll/api/internal/audit_groups.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/engine/scaleup/template_provider.h>

namespace plimsoll {
namespace {

// The labels by which some pod chooses its nodes. Members are meant to differ in their zones.
std::set<Symbol> LabelsThatPodsChooseBy(const Dictionary& dictionary) {
  std::set<Symbol> keys;
  const auto add = [&](const Selector& selector) {
    for (const Requirement& requirement : selector.requirements) keys.insert(requirement.key);
  };
  for (const CohortId cohort : dictionary.cohorts()) {
    const NodeSelection& selection = dictionary[dictionary[cohort].shape->selection];
    add(selection.labels);
    std::ranges::for_each(selection.terms, add);
  }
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

void AuditMembers(Snapshot& snapshot, const Options& options) {
  const Time now = options.now.value_or(Time());
  NodeInspector inspector(snapshot.dictionary(), options.autoscaler);
  const ClusterState state = Survey(snapshot, inspector, options.autoscaler, now);
  const std::set<Symbol> keys = LabelsThatPodsChooseBy(snapshot.dictionary());
  Templates templates;
  for (const NodeGroupId id : snapshot.groups()) {
    const auto differences = DifferencesAmong(snapshot, state.groups[id].usable, inspector, keys);
    if (differences.empty()) continue;
    if (templates.empty()) {
      templates = TemplateProvider(snapshot, inspector, options.autoscaler).Make(state, now);
    }
    const Symbol member = templates[id].value_or(NodeTemplate()).member;
    snapshot.notes().Warn(fmt::format(
        "The members of {} differ in {}. The autoscaler may take any for its template; here it is "
        "{}.",
        snapshot.group(id).name, ListOf(differences),
        member ? snapshot.dictionary()[member] : "spec.template"));
  }
}

void AuditPrices(Snapshot& snapshot) {
  const Cluster& cluster = snapshot.cluster();
  if (!cluster.catalog) return;
  std::set<std::string> unknown;
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    const bool has_own_price = node.group && snapshot.group(node.group).hourly_price;
    if (has_own_price || CatalogTypeOf(cluster, node) != nullptr) continue;
    const Symbol type = InstanceTypeOf(cluster.dictionary, node);
    unknown.emplace(type ? cluster.dictionary[type] : "nodes without an instance type");
  }
  if (unknown.empty()) return;
  snapshot.notes().Warn(fmt::format("The catalog lacks {}, whose prices are estimated.",
                                    ListOf(std::vector(unknown.begin(), unknown.end()))));
}

}  // namespace

void AuditGroups(Snapshot& snapshot, const Options& options) {
  AuditMembers(snapshot, options);
  AuditPrices(snapshot);
  for (const NodeGroup& group : snapshot.cluster().groups) {
    if (!group.reported || group.reported->scale_up != "Backoff") continue;
    snapshot.notes().Warn(fmt::format(
        "The autoscaler has backed off from {}, which is taken to work again. If it does not, add "
        "--stock-out {}.",
        group.name, ShellWord(group.name)));
  }
}

}  // namespace plimsoll
