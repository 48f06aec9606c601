#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <plimsoll/api/savings/steps.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/advice/node_group_files.h>
#include <plimsoll/formats/advice/node_pool_files.h>
#include <plimsoll/proto/policy.pb.h>

// The steps that replace today's node groups.
namespace plimsoll {
namespace {

// The new groups are simulated with all their pods arriving at once, and not with the drains.
std::vector<std::string> CautionsOfReplacing(const Cluster& today, const Optimum& optimum) {
  std::vector<std::string> cautions;
  const auto add = [&](std::string_view sentence, const std::set<std::string>& names) {
    if (!names.empty()) cautions.push_back(fmt::format(fmt::runtime(sentence), ListOf(names, 3)));
  };
  std::set<std::string> bare;
  for (const PodId id : today.pods.ids()) {
    const Pod& pod = today.pods[id];
    const Cohort& cohort = today.dictionary[pod.cohort];
    if (pod.node && pod.node != optimum.settled.cluster.pods[id].node && !cohort.IsItsNodesOwn() &&
        WorkloadNameOf(today, cohort).empty())
      bare.insert(today.NameOf(id));
  }
  add("No controller brings back {}.", bare);

  std::set<std::string> budgets;
  for (const Object* budget : today.objects.OfKind(Kind::kPodDisruptionBudget)) {
    const auto& status = budget->As<kube::PodDisruptionBudget>().status();
    if (status.current_healthy() > 0 && status.disruptions_allowed() == 0)
      budgets.insert(budget->metadata->namespace_() + "/" + budget->metadata->name());
  }
  add("The drains wait for the disruption budget of {}.", budgets);

  std::set<std::string> reused;
  std::set<std::string> floors;
  for (const NodeGroup& group : today.groups) {
    const std::string name = PoolNameOf(today.dictionary, group);
    const auto& rows = optimum.result.node_groups();
    if (std::ranges::count(rows, name, &results::Optimize::NodeGroup::node_group) > 0)
      reused.insert(name);
    if (group.min_size > 0 || (group.totals && group.totals->min_size > 0)) floors.insert(name);
  }
  add("Pods select {} by name, and wait while it is deleted and made again.", reused);
  add("The minimum size of {} is not kept.", floors);
  return cautions;
}

}  // namespace

std::vector<Step> ReplaceNodeGroups(const Stage& stage, const Cluster& origin,
                                    const OptimizeQuestion& question) {
  if (!HasAutoscaledGroups(stage.cluster) || HasWindowsGroups(stage.cluster)) return {};
  auto [optimum, request] = RedesignGroups(stage.cluster, stage.request, question,
                                           SpecialCapacityOf(stage.cluster), &origin);
  if (optimum.groups.empty()) return {};
  std::vector<std::string> types;
  for (const results::Optimize::NodeGroup& row : optimum.result.node_groups()) {
    const std::string type = row.instance_type() + (row.capacity_type() == "spot" ? " spot" : "");
    if (std::ranges::count(types, type) == 0) types.push_back(type);
  }
  const Platform platform = OptionsOf(stage).run.platform.value_or(Platform::kNone);
  Step step{.kind = "node-groups",
            .action = fmt::format("Replace the node groups with {} of {}",
                                  Counted(std::ssize(optimum.groups), "group"), ListOf(types, 8)),
            .files = NodeGroupFiles(stage.cluster, platform, optimum.groups, optimum.result),
            .cautions = CautionsOfReplacing(stage.cluster, optimum),
            .least_share = 0.01,
            .due = SpecialCapacityOf(optimum.packed)};
  step.after = {std::move(optimum.settled), std::move(request)};
  step.after.cluster.notes = optimum.packed.notes;
  return {std::move(step)};
}

std::vector<Step> MoveToKarpenter(const Stage& stage) {
  const Platform platform = OptionsOf(stage).run.platform.value_or(Platform::kNone);
  const auto can_grow = [](const NodeGroup& group) { return group.min_size < group.max_size; };
  if (platform == Platform::kGke || platform == Platform::kOpenShift ||
      !stage.cluster.objects.OfKind(Kind::kNodePool).empty() ||
      !HasAutoscaledGroups(stage.cluster) || HasWindowsGroups(stage.cluster) ||
      std::ranges::none_of(stage.cluster.groups, can_grow))
    return {};
  Request request = stage.request;
  request.settings.push_back({"autoscaler", "karpenter"});
  Step step{.kind = "karpenter",
            .action = "Hand the node groups over to Karpenter",
            .after = SettleStage(stage.cluster, std::move(request)),
            .cautions = {"Karpenter replaces nodes whenever that saves, so pods move more often."},
            .least_share = 0.01};
  step.files = {NodePoolManifests(step.after.cluster)};
  return {std::move(step)};
}

}  // namespace plimsoll
