#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include <plimsoll/api/context.h>
#include <plimsoll/api/savings/steps.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/advice/patches.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

// Copies a fix's edits from one pod to its workload's pod template.
void CopyFix(const Dictionary& dictionary, const CohortKey& before, const CohortKey& after,
             kube::PodTemplate& pod) {
  const kube::ObjectMeta old = Unpack(dictionary, before.metadata);
  const kube::ObjectMeta now = Unpack(dictionary, after.metadata);
  auto& annotations = *pod.mutable_metadata()->mutable_annotations();
  for (const kube::Annotation& each : now.annotations()) {
    const std::string* was = FindValue(old.annotations(), each.key());
    if (was != nullptr && *was == each.value()) continue;
    EraseIf(annotations, [&](const kube::Annotation& other) { return other.key() == each.key(); });
    if (!each.value().empty()) *annotations.Add() = each;
  }
  if (before.spec == after.spec) return;
  // A pod's selectors may hold its revision, so the constraints are not copied whole.
  const kube::PodSpec spec = Unpack(dictionary, after.spec);
  auto& constraints = *pod.mutable_spec()->mutable_topology_spread_constraints();
  for (int i = 0; i < std::min(constraints.size(), spec.topology_spread_constraints_size()); ++i) {
    const kube::TopologySpreadConstraint& fixed = spec.topology_spread_constraints(i);
    constraints[i].set_when_unsatisfiable(fixed.when_unsatisfiable());
    if (fixed.has_node_taints_policy())
      constraints[i].set_node_taints_policy(fixed.node_taints_policy());
  }
}

// A fix edits only the pods that block a node, while its command patches their workload, which
// then rolls.
void CopyFixesToWorkloads(const Cluster& before, Snapshot& snapshot) {
  for (const PodId pod : before.pods.ids()) {
    if (before.pods[pod].cohort == snapshot.pod(pod).cohort) continue;
    const Object* workload = WorkloadOf(snapshot.cluster(), snapshot.cohort(pod));
    if (workload == nullptr ||
        !IsAmong(workload->key.kind, SetOfKinds(Kind::kDeployment, Kind::kStatefulSet)))
      continue;
    Edit<kube::Workload>(snapshot, *workload, [&](kube::Workload& edited) {
      CopyFix(snapshot.dictionary(), snapshot.dictionary()[before.pods[pod].cohort].key,
              snapshot.cohort(pod).key, *edited.mutable_spec()->mutable_template_());
    });
  }
}

// The next plan reads each group's sizes anew, and only a flag overrides every source of them.
void AddLoweredMinimums(const Cluster& before, const Cluster& after,
                        std::vector<Setting>& settings) {
  std::map<std::string, std::string> sizes;
  for (const NodeGroupId id : before.groups.ids()) {
    const auto bounds = [](const NodeGroup& group) {
      return group.totals ? std::pair(group.totals->min_size, group.totals->max_size)
                          : std::pair(group.min_size, group.max_size);
    };
    const auto [min_size, max_size] = bounds(after.groups[id]);
    if (min_size != bounds(before.groups[id]).first)
      sizes[PoolNameOf(after.dictionary, after.groups[id])] =
          fmt::format("{}:{}", min_size, max_size);
  }
  for (const auto& [pool, bounds] : sizes)
    settings.push_back({"nodes", fmt::format("{}:{}", bounds, pool)});
}

Step TryProposal(const Cluster& cluster, Request request, const ScaleDownInfo::Proposal& proposal) {
  Snapshot snapshot(cluster);
  for (const auto& edit : proposal.edits) edit(snapshot);
  CopyFixesToWorkloads(cluster, snapshot);
  request.settings.insert(request.settings.end(), proposal.settings.begin(),
                          proposal.settings.end());
  AddLoweredMinimums(cluster, snapshot.cluster(), request.settings);
  Cluster fixed = std::move(snapshot).Release();
  StoreGroups(fixed);

  Step step{.kind = proposal.edits.empty() ? "autoscaler" : "blockers",
            .action = proposal.action,
            .after = SettleStage(std::move(fixed), std::move(request)),
            .files = FixFiles(proposal.fixes)};
  step.action.front() =
      static_cast<char>(std::toupper(static_cast<unsigned char>(step.action.front())));
  if (!proposal.edits.empty()) {
    step.action += ", so that nodes can go";
    step.cautions = {"It lifts protections that someone may have set on purpose."};
  }
  return step;
}

}  // namespace

std::vector<Step> LiftBlockers(const Stage& stage) {
  constexpr std::size_t kMostTried = 4;
  AnalysisContext context = ContextOf(stage.cluster, stage.request, {});
  Snapshot& snapshot = context.snapshot();
  std::vector<ScaleDownInfo::Proposal> proposals;
  const std::vector<Components::Autoscaler>& autoscalers = context.components().node_autoscalers;
  for (std::size_t i = 0; i < autoscalers.size(); ++i) {
    std::vector<NodeId> nodes = snapshot.nodes().ToVector();
    std::erase_if(nodes, [&](NodeId node) {
      return std::ranges::count(autoscalers[i].pools, snapshot.node(node).group) == 0;
    });
    ScaleDownInfo info =
        context.plane().node_autoscalers()[i]->ExplainNodes(context.present(), nodes);
    for (ScaleDownInfo::Proposal& each : info.proposals) {
      if (!each.fixes.empty()) proposals.push_back(std::move(each));
    }
  }
  std::ranges::stable_sort(proposals, std::greater(), [&](const ScaleDownInfo::Proposal& each) {
    return context.HourlyCostOf(each.removable).hourly - each.replacement_cost;
  });
  proposals.resize(std::min(proposals.size(), kMostTried));

  std::vector<Step> steps;
  steps.reserve(proposals.size());
  for (const ScaleDownInfo::Proposal& proposal : proposals)
    steps.push_back(TryProposal(snapshot.cluster(), stage.request, proposal));
  return steps;
}

}  // namespace plimsoll
