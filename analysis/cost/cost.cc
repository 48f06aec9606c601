#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/cost/cost.h>
#include <plimsoll/analysis/cost/unit_prices.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/cluster/workloads.h>

// Follows opencost/spec/opencost-specv01.md.
namespace plimsoll {
namespace {

constexpr const char* kRowWithoutLabel = "(no label)";

bool CannotPullImage(const Dictionary& dictionary, const Pod& pod) {
  if (!pod.status || dictionary[pod.status].ready) return false;
  const kube::PodStatus status = Unpack(dictionary, pod.status);
  const auto backs_off = [](const kube::ContainerStatus& each) {
    return each.state().waiting().reason() == "ImagePullBackOff";
  };
  return std::ranges::any_of(status.container_statuses(), backs_off) ||
         std::ranges::any_of(status.init_container_statuses(), backs_off);
}

struct PodCharge {
  PodId pod;
  PerResource amounts;
};

// The larger of each running pod's requests and its usage.
std::vector<PodCharge> ChargesOfPods(const Cluster& cluster, Notes& notes) {
  const Dictionary& dictionary = cluster.dictionary;
  std::vector<PodCharge> charges;
  int measured = 0;
  int without_image = 0;
  int pending = 0;
  for (const PodId id : cluster.pods.ids()) {
    const Pod& pod = cluster.pods[id];
    pending += pod.state == Pod::State::kPending ? 1 : 0;
    if (!pod.node) continue;
    if (CannotPullImage(dictionary, pod)) {
      ++without_image;
      continue;
    }
    PerResource amounts = ChargedAmountsOf(dictionary, dictionary.ShapeOf(pod.cohort).requests);
    if (const std::optional<CpuAndMemory> usage = MeanUsageOf(cluster, id)) {
      ++measured;
      const PerResource used = ChargedAmountsOf(*usage);
      for (std::size_t i = 0; i < PerResource::kCount; ++i)
        amounts[i] = std::max(amounts[i], used[i]);
    }
    charges.push_back({id, amounts});
  }
  if (measured > 0) {
    WarnOfWeakUsage(cluster, notes);
    notes.Assume(fmt::format(
        "A pod is charged for its requests or its usage, whichever is more. The input has the "
        "usage of {} of {}.",
        WithCommas(measured), Counted(std::ssize(charges), "pod")));
  } else if (!charges.empty()) {
    notes.Assume("Pods are charged for their requests, because the input has no usage for them.");
  }
  if (without_image > 0) {
    notes.Assume(fmt::format("What is held for {} in ImagePullBackOff counts as idle.",
                             Counted(without_image, "pod")));
  }
  if (pending > 0) {
    notes.Assume(fmt::format(
        "Nothing is charged for {}. `plimsoll plan --save FILE` gives the cluster once it has "
        "settled.",
        Counted(pending, "pending pod")));
  }
  return charges;
}

std::string PoolRowOf(const Cluster& cluster, NodeId node) {
  const NodeGroupId group = cluster.nodes[node].group;
  return group ? cluster.groups[group].name : "(no group)";
}

// As in OpenCost, a pod that lacks the label takes its namespace's.
std::string LabelRowOf(const Cluster& cluster, const Cohort& cohort, std::string_view label) {
  const Dictionary& dictionary = cluster.dictionary;
  const Symbol key = dictionary.Find(label);
  Symbol value = dictionary[cohort.labels].Get(key);
  const auto* inherited = cluster.objects.FindModel<LabelSetId>(
      {Kind::kNamespace, symbols::kEmpty, cohort.namespace_name});
  if (!value && inherited != nullptr) value = dictionary[*inherited].Get(key);
  return dictionary[value].empty() ? kRowWithoutLabel : std::string(dictionary[value]);
}

std::string CostRowOf(const Cluster& cluster, PodId id, const CostQuestion& question) {
  const Pod& pod = cluster.pods[id];
  const Cohort& cohort = cluster.dictionary[pod.cohort];
  switch (question.by) {
    case CostQuestion::By::kNamespace:
      return std::string(cluster.dictionary[cohort.namespace_name]);
    case CostQuestion::By::kWorkload:
      // A static pod's owner is its node, which is no workload.
      return cohort.is_mirror ? "Pod/" + cluster.NameOf(id) : OwnerNameOf(cluster, id);
    case CostQuestion::By::kPool:
      return PoolRowOf(cluster, pod.node);
    case CostQuestion::By::kLabel:
      break;
  }
  return LabelRowOf(cluster, cohort, question.label);
}

std::string SpellingOfDivision(const CostQuestion& question) {
  constexpr auto kWords = std::to_array<const char*>({"namespace", "workload", "pool", "label:"});
  return kWords.at(static_cast<std::size_t>(question.by)) +
         (question.by == CostQuestion::By::kLabel ? question.label : "");
}

struct CostTally {
  PerResource charged;
  PerResource idle;
  int pods = 0;
};
using CostTallies = std::map<std::string, CostTally>;

// Gives each row a part of each resource's idle cost, in proportion to what it pays for that
// resource. A resource that nobody pays for goes by the rows' whole costs, or else evenly.
void ApportionIdle(const PerResource& idle, CostTallies& tallies) {
  PerResource total;
  for (const auto& [name, tally] : tallies) total += tally.charged;
  for (auto& [name, tally] : tallies) {
    const double overall = total.Sum() > 0 ? tally.charged.Sum() / total.Sum()
                                           : 1 / static_cast<double>(tallies.size());
    for (std::size_t i = 0; i < PerResource::kCount; ++i)
      tally.idle[i] = idle[i] * (total[i] > 0 ? tally.charged[i] / total[i] : overall);
  }
}

void WarnOfUnchargedAccelerators(const Cluster& cluster, Notes& notes) {
  std::set<std::string> names;
  for (const Node& node : cluster.nodes) {
    if (node.removed) continue;
    if (node.slices) names.emplace("the devices of ResourceSlices");
    for (const Amount& amount : cluster.dictionary[node.allocatable]) {
      const std::string_view name = cluster.dictionary[amount.resource];
      if (amount.value > 0 && IsUnchargedAccelerator(name)) names.emplace(name);
    }
  }
  if (names.empty()) return;
  notes.Warn(fmt::format(
      "No pod is charged for {}: a node's price is split among its CPU, memory and whole GPUs.",
      ListOf(names)));
}

void AddCostRows(const CostTallies& tallies, results::Cost& result) {
  for (const auto& [name, tally] : tallies) {
    PerResource cost = tally.charged;
    if (result.shares_idle()) cost += tally.idle;
    results::Cost::Row& row = *result.add_rows();
    row.set_name(name);
    row.set_hourly_cost(cost.Sum());
    row.set_cpu_hourly_cost(cost.cpu());
    row.set_memory_hourly_cost(cost.memory());
    row.set_gpu_hourly_cost(cost.gpu());
    row.set_idle_hourly_cost(tally.idle.Sum());
    row.set_pod_count(tally.pods);
  }
  std::stable_sort(result.mutable_rows()->pointer_begin(), result.mutable_rows()->pointer_end(),
                   [](const results::Cost::Row* left, const results::Cost::Row* right) {
                     return left->hourly_cost() > right->hourly_cost();
                   });
}

}  // namespace

results::Cost ShareOutCost(const Cluster& cluster, const Rates& rates, const CostQuestion& question,
                           Notes& notes) {
  const IdVector<NodeId, UnitPrices> prices = UnitPricesOfNodes(cluster, rates);
  const std::vector<PodCharge> charges = ChargesOfPods(cluster, notes);
  IdVector<NodeId, PerResource> taken(cluster.nodes.size());
  for (const PodCharge& charge : charges) taken[cluster.pods[charge.pod].node] += charge.amounts;

  CostTallies tallies;
  for (const PodCharge& charge : charges) {
    const NodeId node = cluster.pods[charge.pod].node;
    PerResource cost = charge.amounts * prices[node].rates;
    // With usage above requests, a node's pods can come to more than the node. They then share it.
    for (std::size_t i = 0; i < PerResource::kCount; ++i) {
      if (taken[node][i] > prices[node].capacity[i])
        cost[i] *= prices[node].capacity[i] / taken[node][i];
    }
    CostTally& tally = tallies[CostRowOf(cluster, charge.pod, question)];
    tally.charged += cost;
    ++tally.pods;
  }

  const bool by_pool = question.by == CostQuestion::By::kPool;
  results::Cost result;
  Price total;
  PerResource idle;
  for (const NodeId node : cluster.nodes.ids()) {
    if (cluster.nodes[node].removed) continue;
    PerResource unused;
    for (std::size_t i = 0; i < PerResource::kCount; ++i)
      unused[i] = std::max(0.0, prices[node].capacity[i] - taken[node][i]) * prices[node].rates[i];
    idle += unused;
    if (by_pool) tallies[PoolRowOf(cluster, node)].idle += unused;
    total += prices[node].price;
    result.set_node_count(result.node_count() + 1);
  }
  result.set_shares_idle(question.share_idle && !tallies.empty());
  if (result.shares_idle()) {
    if (!by_pool) ApportionIdle(idle, tallies);
    idle = {};
  }

  result.set_by(SpellingOfDivision(question));
  result.set_hourly_cost(total.hourly);
  result.set_estimated(total.estimated);
  result.set_idle_hourly_cost(idle.Sum());
  result.set_idle_cpu_hourly_cost(idle.cpu());
  result.set_idle_memory_hourly_cost(idle.memory());
  result.set_idle_gpu_hourly_cost(idle.gpu());
  AddCostRows(tallies, result);
  WarnOfUnchargedAccelerators(cluster, notes);
  if (question.by == CostQuestion::By::kLabel && tallies.size() == 1 &&
      tallies.contains(kRowWithoutLabel)) {
    notes.Warn(fmt::format("Neither a running pod nor its namespace has the label {}.",
                           Quoted(question.label)));
  }
  return result;
}

results::Cost Cost(AnalysisContext& context, const CostQuestion& question) {
  context.MakeChanges();
  Snapshot& snapshot = context.snapshot();
  results::Cost result =
      ShareOutCost(snapshot.cluster(), context.components().rates, question, snapshot.notes());
  context.NoteEstimate(result.estimated());
  return result;
}

}  // namespace plimsoll
