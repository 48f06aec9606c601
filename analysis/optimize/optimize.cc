#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include <plimsoll/analysis/context.h>
#include <plimsoll/analysis/optimize/offered_types.h>
#include <plimsoll/analysis/optimize/optimize.h>
#include <plimsoll/analysis/optimize/rebuild.h>
#include <plimsoll/analysis/optimize/search.h>
#include <plimsoll/analysis/optimize/shortlist.h>
#include <plimsoll/analysis/optimize/todays_groups.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/settle/settle.h>

namespace plimsoll {
namespace {

using NewGroups = std::vector<std::pair<OfferId, kube::NodeGroup>>;

void SetDisks(Snapshot& snapshot, const PodList& pods, const OptimizeQuestion& question,
              std::vector<DedicatedPool>& pools) {
  const bool matters = std::ranges::any_of(pods, [&](PodId pod) {
    return AmountOf(snapshot.shape(pod).requests, kEphemeralStorage) > 0;
  });
  for (DedicatedPool& pool : pools) {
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

void WarnOfOmissions(AnalysisContext& context, const results::Optimize& result) {
  Notes& notes = context.snapshot().notes();
  std::vector<std::string> names;
  for (const auto& row : result.unplaced()) names.push_back(row.workload());
  if (!names.empty())
    notes.Warn(fmt::format("The answer leaves out pods of {}.", ListOf(names, 20)));
  for (const auto& [object, rejection] : context.plane().record().rejections) {
    notes.Warn(fmt::format("The answer leaves out what admission refuses of {}: {}.", object,
                           rejection.error.reason));
  }
}

void SetUtilizationOfNew(const Snapshot& packed, results::Optimize::NodeGroup& row) {
  const Dictionary& dictionary = packed.dictionary();
  std::vector<NodeId> members = packed.nodes().ToVector();
  const Symbol key = dictionary.Find(kOwnGroupLabel);
  std::erase_if(members, [&](NodeId node) {
    return dictionary[dictionary[packed.node(node).labels].Get(key)] != row.node_group();
  });
  SetUtilization(packed, members, row);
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
  SetUtilizationOfNew(packed, row);
  return row;
}

// Replaces every object that describes today's node groups with the new NodeGroup objects.
Cluster WithNewGroups(Cluster cluster, const NewGroups& groups) {
  for (const Kind kind : {Kind::kNodeGroup, Kind::kEksctlConfig, Kind::kMachineDeployment,
                          Kind::kMachineSet, Kind::kMachinePool, Kind::kOpenShiftMachineSet,
                          Kind::kMachineAutoscaler, Kind::kListedPool, Kind::kConfigMap}) {
    for (const Object* object : cluster.objects.OfKind(kind)) {
      if (kind == Kind::kConfigMap && object->metadata->name() != kStatusConfigMap) continue;
      cluster.objects.Exchange(ObjectKey(object->key), std::nullopt);
    }
  }
  for (const auto& [offer, group] : groups) StoreObject(cluster, Kind::kNodeGroup, group);
  return cluster;
}

// Makes the movable pods pending again, for the scheduler and the autoscaler to place.
Cluster WithPodsPending(Cluster cluster, const PodList& movable) {
  for (const PodId id : movable) {
    Pod& pod = cluster.pods[id];
    // A pod that the optimizer left out gets a scheduling gate, so that the packed cost and the
    // settled cost cover the same pods.
    if (!pod.node) {
      pod.cohort = WithSpec(cluster.dictionary, pod.cohort,
                            [](kube::PodSpec& spec) { spec.add_scheduling_gates(); });
    }
    pod.state = Pod::State::kPending;
    pod.node = {};
    pod.status = NewPodStatus(cluster.dictionary);
  }
  return cluster;
}

// Builds the layout's groups, and lets them settle. The snapshot is left unchanged.
Optimum TryLayout(ControlPlane& plane, const Offerings& offerings, const ValidatedLayout& validated,
                  const PodList& movable, bool keeps_size,
                  const std::function<Settled(Cluster)>& plan) {
  Snapshot& snapshot = plane.snapshot();
  const Snapshot::FullTrial trial(snapshot);
  const NewGroups groups = BuildNodes(plane, offerings, validated, keeps_size);
  Optimum optimum{.packed = WithNewGroups(snapshot.cluster(), groups)};
  optimum.settled = plan(WithPodsPending(optimum.packed, movable));

  results::Optimize& result = optimum.result;
  results::Optimize::Cost& cost = *result.mutable_cost();
  const results::Plan& settled = optimum.settled.plan;
  for (const auto& [offer, group] : groups) {
    results::Optimize::NodeGroup& row = *result.add_node_groups() =
        RowOfGroup(snapshot, offerings.offers[offer], group);
    const results::Resize& resize =
        *std::ranges::find(settled.node_groups(), row.node_group(), &results::Resize::node_group);
    row.set_settled_size(resize.to());
    row.set_autoscaler(resize.autoscaler());
    cost.set_estimated(cost.estimated() || offerings.offers[offer].price.estimated);
    optimum.groups.push_back(group);
  }
  cost.set_hourly_settled(optimum.settled.cost());
  result.set_node_count_after(snapshot.nodes().Count());
  result.set_node_count_settled(settled.node_count_after());
  for (const auto& [owner, count] : NewlyPending(optimum.packed, optimum.settled.cluster))
    result.set_settled_pending_count(result.settled_pending_count() + count);
  return optimum;
}

SettledRank RankOf(const Optimum& tried, SpecialCapacity today, const OptimizeQuestion& question) {
  const SpecialCapacity packed = SpecialCapacityOf(tried.packed);
  const SpecialCapacity due{std::max(today.spot, packed.spot), std::max(today.arm, packed.arm)};
  return {
      .pending = tried.result.settled_pending_count(),
      .never_settles = !tried.settled.plan.settled(),
      .strays = !MissingAllowance(due, SpecialCapacityOf(tried.settled.cluster), question).empty(),
      .cost = tried.settled.cost()};
}

PodList PodsToPlace(AnalysisContext& context, bool only_running) {
  FinishWhatIsUnderWay(context.plane());
  context.MakeChanges();
  if (!only_running) MakeAllPods(context.plane());
  PodList pods = MovablePods(context.snapshot());
  if (only_running)
    std::erase_if(pods, [&](PodId pod) { return !context.snapshot().pod(pod).node; });
  return pods;
}

}  // namespace

void CheckQuestion(const Cluster& cluster, const OptimizeQuestion& question) {
  if (!cluster.catalog)
    throw InputError("this command needs --catalog FILE, with instance types and their prices");
  if (question.headroom < 0 || question.headroom >= 1)
    throw InputError("--headroom", "must be from 0 to below 100%");
  if (question.max_cpu && question.min_cpu > *question.max_cpu)
    throw InputError("--min-cpu", "is above --max-cpu");
  if (question.max_memory_gib && question.min_memory_gib > *question.max_memory_gib)
    throw InputError("--min-memory", "is above --max-memory");
}

Optimum Optimize(AnalysisContext& context, const OptimizeQuestion& question, SpecialCapacity today,
                 const Cluster* origin, const std::function<Settled(Cluster)>& plan) {
  Snapshot& snapshot = context.snapshot();
  CheckQuestion(snapshot.cluster(), question);
  std::vector<const InstanceType*> types = ShortlistTypes(*snapshot.cluster().catalog, question);

  const AllowedTypesIndex allowed_types(snapshot, origin != nullptr ? *origin : snapshot.cluster(),
                                        question);
  ControlPlane& plane = context.plane();
  const PodList movable = PodsToPlace(context, origin != nullptr);
  const LabelUse use(snapshot);
  std::vector<DedicatedPool> pools = FindDedicatedPools(plane, use, movable);
  SetDisks(snapshot, movable, question, pools);
  MachineTaints machine_taints = FindMachineTaints(plane);
  if (question.allow_spot) machine_taints.always_tainted.erase("spot");
  if (question.allow_any_architecture) machine_taints.always_tainted.erase("arm64");
  const std::vector<LabelSet> zones = FindZones(
      snapshot, use, question.zones, question.survive == OptimizeQuestion::Survive::kZone);
  KeepTypesOfferedIn(zones, snapshot.dictionary(), types);
  ClearNodes(plane, movable);
  const Price fixed = context.HourlyCost();

  const Offerings offerings = MakeOfferings(
      plane, MakeOffers(plane, types, pools, use, machine_taints), zones, question.headroom);
  const Demand demand =
      AssessDemand(snapshot, context.scheduler(), offerings, allowed_types, movable);
  LayoutDesigner designer(snapshot, context.scheduler(), offerings, demand, question,
                          context.components().run.stop);
  const bool keeps_size =
      question.headroom > 0 || question.survive != OptimizeQuestion::Survive::kNothing;
  const auto [best, tightest] = SearchLayouts(designer, [&](const ValidatedLayout& validated) {
    return RankOf(TryLayout(plane, offerings, validated, movable, keeps_size, plan), today,
                  question);
  });
  Optimum optimum = TryLayout(plane, offerings, best, movable, keeps_size, plan);

  results::Optimize& result = optimum.result;
  results::Optimize::Cost& cost = *result.mutable_cost();
  result.set_instance_type_count(static_cast<int>(types.size()));
  cost.set_hourly_after(fixed.hourly + best.cost);
  cost.set_hourly_tightest(fixed.hourly + std::min(best.cost, tightest.cost));
  cost.set_hourly_lower_bound(fixed.hourly + std::min(best.cost, designer.LowerBound(tightest)));
  cost.set_estimated(cost.estimated() || fixed.estimated);
  context.NoteEstimate(cost.estimated());
  if (!question.max_groups && result.node_groups_size() == designer.most_groups()) {
    snapshot.notes().Assume(fmt::format("There may be at most {} (--max-groups).",
                                        Counted(designer.most_groups(), "group")));
  }
  AddOmissions(snapshot.cluster(), demand.unplaceable, *result.mutable_unplaced());
  AddOmissions(snapshot.cluster(), best.unplaced, *result.mutable_unplaced());
  AddOmissions(snapshot.cluster(), best.unprotected, *result.mutable_unprotected());
  WarnOfOmissions(context, result);
  for (const std::string& sentence : optimum.settled.plan.cycle())
    snapshot.notes().Warn("The new groups never settle: " + sentence);
  optimum.packed.notes = snapshot.notes();
  return optimum;
}

void TightenToSettled(Optimum& optimum) {
  results::Optimize& result = optimum.result;
  results::Optimize::Cost& cost = *result.mutable_cost();
  if (cost.hourly_settled() >= cost.hourly_after() - 1e-9 || result.settled_pending_count() > 0)
    return;
  Cluster cluster = optimum.settled.cluster;
  for (const PodId id : optimum.packed.pods.ids()) {
    // This takes off the gate that WithPodsPending has added.
    if (optimum.packed.pods[id].state == Pod::State::kPending)
      cluster.pods[id].cohort = optimum.packed.pods[id].cohort;
  }
  cluster.notes = optimum.packed.notes;
  Snapshot snapshot(std::move(cluster));
  for (results::Optimize::NodeGroup& row : *result.mutable_node_groups()) {
    row.set_hourly_cost(row.hourly_cost() / row.size() * row.settled_size());
    row.set_size(row.settled_size());
    SetUtilizationOfNew(snapshot, row);
  }
  EraseIf(*result.mutable_node_groups(), [](const auto& row) { return row.size() == 0; });
  result.set_node_count_after(result.node_count_settled());
  cost.set_hourly_after(cost.hourly_settled());
  cost.set_hourly_tightest(std::min(cost.hourly_tightest(), cost.hourly_after()));
  cost.set_hourly_lower_bound(std::min(cost.hourly_lower_bound(), cost.hourly_after()));
  optimum.packed = std::move(snapshot).Release();
}

}  // namespace plimsoll
