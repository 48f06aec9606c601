#include <map>
#include <set>

#include <fmt/core.h>

#include <plimsoll/api/internal/plan_run.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/groups/discovery.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/planning/optimizer/optimizer.h>
#include <plimsoll/engine/planning/optimizer/rebuild.h>
#include <plimsoll/engine/planning/optimizer/shortlist.h>
#include <plimsoll/formats/autoscaler_status.h>

#include "plimsoll/cluster/compile/fields.h"

namespace plimsoll {
namespace {

using NewGroups = std::vector<std::pair<OfferId, kube::NodeGroup>>;

void CheckQuestion(const Cluster& cluster, const OptimizeQuestion& question) {
  if (!cluster.catalog)
    throw InputError("optimize needs --catalog FILE, with instance types and their prices");
  if (question.headroom < 0 || question.headroom >= 1)
    throw InputError("--headroom", "must be from 0 to below 100%");
}

void SetDisks(Snapshot& snapshot, const PodList& pods, const OptimizeQuestion& question,
              std::vector<Pool>& pools) {
  const bool matters = std::ranges::any_of(pods, [&](PodId pod) {
    return AmountOf(snapshot.shape(pod).requests, kEphemeralStorage) > 0;
  });
  for (Pool& pool : pools) {
    if (question.disk_gib) pool.disk_gib = question.disk_gib;
    if (matters && !pool.disk_gib)
      snapshot.notes().Assume(
          "Pods request ephemeral storage, and nodes have their platform's default disk (--disk).");
  }
}

void AddOmissions(const Cluster& cluster, const std::map<PodId, std::string>& pods,
                  google::protobuf::RepeatedPtrField<results::Optimize::Omission>& rows) {
  std::map<std::string, results::Optimize::Omission*> by_workload;
  for (const auto& [pod, why] : pods) {
    std::string name = WorkloadNameOf(cluster, cluster.dictionary[cluster.pods[pod].cohort]);
    if (name.empty()) name = "Pod/" + cluster.NameOf(pod);
    results::Optimize::Omission*& row = by_workload[name];
    if (row == nullptr) {
      row = rows.Add();
      row->set_workload(name);
      row->set_why(why);
    }
    row->set_pod_count(row->pod_count() + 1);
  }
}

void WarnOfOmissions(Study& study, const results::Optimize& result) {
  Notes& notes = study.snapshot().notes();
  std::vector<std::string> names;
  for (const auto& row : result.unplaced()) names.push_back(row.workload());
  if (!names.empty())
    notes.Warn(fmt::format("The answer leaves out pods of {}.", ListOf(names, 20)));
  for (const auto& [object, rejection] : study.planner().ledger().rejections) {
    notes.Warn(fmt::format("The answer leaves out what admission refuses of {}: {}.", object,
                           rejection.refusal.reason));
  }
}

// Forgets all that describes today's groups.
void ReplaceGroups(Cluster& cluster, const NewGroups& groups) {
  for (const Kind kind : {Kind::kNodeGroup, Kind::kEksctlConfig, Kind::kMachineDeployment,
                          Kind::kMachineSet, Kind::kMachinePool, Kind::kOpenShiftMachineSet,
                          Kind::kMachineAutoscaler, Kind::kConfigMap}) {
    for (const Object* object : cluster.objects.OfKind(kind)) {
      if (kind == Kind::kConfigMap && object->metadata->name() != kStatusConfigMap) continue;
      cluster.objects.Exchange(ObjectKey(object->key), std::nullopt);
    }
  }
  for (const auto& [offer, group] : groups) {
    Object object = CompileObject(Kind::kNodeGroup, std::make_shared<const kube::NodeGroup>(group),
                                  cluster.dictionary);
    const ObjectKey key = object.key;
    cluster.objects.Exchange(key, std::move(object));
  }
  const Notes notes = cluster.notes;
  DiscoverNodeGroups(cluster, {});
  cluster.notes = notes;
}

// The same nodes, with the pods left to the scheduler and the autoscaler.
results::Plan Settle(Cluster cluster, const PodList& placed, const PodList& movable,
                     Request request) {
  const std::set<PodId> has_place(placed.begin(), placed.end());
  for (const PodId id : movable) {
    Pod& pod = cluster.pods[id];
    pod.state = Pod::State::kPending;
    pod.node = {};
    pod.status = NewPodStatus(cluster.dictionary);
    // So that the two costs are of the same pods, one that was left out is held back.
    if (has_place.contains(id)) continue;
    pod.cohort = WithSpec(cluster.dictionary, pod.cohort,
                          [](kube::PodSpec& spec) { spec.add_scheduling_gates(); });
  }
  std::erase_if(request.settings, [](const Setting& each) {
    return each.flag == "nodes" || each.flag == "node-group-label";
  });
  return RunPlan(std::move(cluster), request, {}).answer.result;
}

results::Optimize::NodeGroup RowOfGroup(const Snapshot& packed, const Offer& offer,
                                        const kube::NodeGroup& group) {
  const Dictionary& dictionary = packed.dictionary();
  results::Optimize::NodeGroup row;
  row.set_node_group(group.metadata().name());
  row.set_instance_type(offer.type->name);
  row.set_size(group.status().target_size());
  row.set_capacity_type(group.spec().capacity_type());
  *row.mutable_zones() = group.spec().zones();
  for (const auto& [key, value] : offer.pool->labels) {
    row.add_labels(fmt::format("{}={}", dictionary[key],
                               *FindValue(group.spec().template_().labels(), dictionary[key])));
  }
  for (const kube::Taint& taint : group.spec().template_().taints()) {
    row.add_taints(fmt::format("{}={}:{}", taint.key(), taint.value(), taint.effect()));
  }
  row.set_hourly_cost(offer.price.hourly * row.size());
  for (const NodeId node : packed.nodes()) {
    const NodeGroupId id = packed.node(node).group;
    if (!id || packed.group(id).name != row.node_group()) continue;
    const auto share = [&](ResourceId resource) {
      return static_cast<double>(packed.columns().Requested(node, resource)) /
             static_cast<double>(
                 std::max<std::int64_t>(1, packed.columns().Allocatable(node, resource))) /
             row.size();
    };
    row.set_cpu_utilization(row.cpu_utilization() + share(kCpu));
    row.set_memory_utilization(row.memory_utilization() + share(kMemory));
  }
  return row;
}

void ReportSettled(const results::Plan& plan, std::size_t left_out, results::Optimize& result) {
  for (results::Optimize::NodeGroup& row : *result.mutable_node_groups()) {
    row.set_settled_size(
        std::ranges::find(plan.node_groups(), row.node_group(), &results::Resize::node_group)
            ->to());
  }
  result.mutable_cost()->set_hourly_settled(plan.cost().hourly_after());
  result.set_node_count_settled(plan.node_count_after());
  result.set_settled_pending_count(std::max(0, plan.pending_size() - static_cast<int>(left_out)));
}

}  // namespace

Answer<results::Optimize> Optimize(Cluster cluster, const Request& request,
                                   const OptimizeQuestion& question) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  Snapshot& snapshot = study.snapshot();
  CheckQuestion(snapshot.cluster(), question);
  const std::vector<const InstanceType*> types =
      ShortlistTypes(*snapshot.cluster().catalog, question);
  results::Optimize result;
  results::Optimize::Cost& cost = *result.mutable_cost();
  result.set_instance_type_count(static_cast<int>(types.size()));
  result.set_node_count_before(snapshot.nodes().Count());
  const Price before = study.HourlyCost();
  cost.set_hourly_before(before.hourly);
  cost.set_before_estimated(before.estimated);

  const Habits habits(snapshot, question);
  Planner& planner = study.planner();
  planner.FinishWhatIsUnderWay();
  study.MakeChanges();
  MakeAllPods(planner);
  const PodList movable = MovablePods(snapshot);
  const LabelUse use(snapshot);
  std::vector<Pool> pools = FindPools(planner, use, movable);
  SetDisks(snapshot, movable, question, pools);
  const std::vector<LabelSet> zones = FindZones(
      snapshot, use, question.zones, question.survive == OptimizeQuestion::Survive::kZone);
  ClearNodes(planner, movable);
  const Price fixed = study.HourlyCost();

  const Market market =
      MakeMarket(planner, MakeOffers(snapshot, types, pools, use, study.options().rates), zones,
                 question.headroom);
  const Demand demand = AssessDemand(snapshot, study.scheduler(), market, habits, movable);
  const Design design =
      DesignCluster(snapshot, study.scheduler(), market, demand, question, request.stop);
  const bool keeps_size =
      question.headroom > 0 || question.survive != OptimizeQuestion::Survive::kNothing;
  const NewGroups groups = BuildNodes(planner, market, design.proof, keeps_size);

  result.set_node_count_after(snapshot.nodes().Count());
  cost.set_hourly_after(fixed.hourly + design.proof.cost);
  cost.set_hourly_lower_bound(fixed.hourly + design.lower_bound);
  if (cost.hourly_lower_bound() > 0)
    cost.set_gap((cost.hourly_after() / cost.hourly_lower_bound()) - 1);
  cost.set_estimated(fixed.estimated || std::ranges::any_of(groups, [&](const auto& each) {
                       return market.offers[each.first].price.estimated;
                     }));
  study.NoteEstimate(cost.estimated());
  if (!question.max_groups && std::ssize(groups) == design.most_groups) {
    snapshot.notes().Assume(fmt::format("There may be at most {} (--max-groups).",
                                        Counted(design.most_groups, "group")));
  }
  AddOmissions(snapshot.cluster(), demand.hopeless, *result.mutable_unplaced());
  AddOmissions(snapshot.cluster(), design.proof.unplaced, *result.mutable_unplaced());
  AddOmissions(snapshot.cluster(), design.proof.unprotected, *result.mutable_unprotected());
  WarnOfOmissions(study, result);

  Answer<results::Optimize> answer = study.Finish(std::move(result));
  ReplaceGroups(answer.cluster, groups);
  const Snapshot packed(answer.cluster);
  for (const auto& [offer, group] : groups)
    *answer.result.add_node_groups() = RowOfGroup(packed, market.offers[offer], group);
  const results::Plan settled = Settle(answer.cluster, design.proof.order, movable, request);
  for (const std::string& sentence : settled.cycle()) {
    answer.cluster.notes.Warn(*answer.result.add_warnings() =
                                  "The new groups never settle: " + sentence);
  }
  ReportSettled(settled, movable.size() - design.proof.order.size(), answer.result);
  return answer;
}

}  // namespace plimsoll
