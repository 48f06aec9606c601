#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/lottery.h>
#include <plimsoll/base/stop.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/utilization.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/pool_verdicts.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/quick_look.h>
#include <plimsoll/engine/cluster_autoscaler/static_autoscaler.h>
#include <plimsoll/processors/podlist/clear_tpu_requests.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>
#include <plimsoll/processors/podlist/default_pod_list_processor.h>
#include <plimsoll/processors/podlist/filter_out_daemon_set.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

// Follows cluster-autoscaler/core/static_autoscaler.go.
namespace plimsoll {
namespace {

// Warns that the pod fits a copy of one member of a group, and not a copy of another.
void WarnOfChance(Snapshot& snapshot, PodId pod, const PoolVerdict& one, const PoolVerdict& other) {
  const Dictionary& dictionary = snapshot.dictionary();
  const bool is_zone = ZoneOf(dictionary, one.node) != ZoneOf(dictionary, other.node);
  const std::string workload = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
  snapshot.notes().Warn(fmt::format(
      "{} {}, so whether a new node helps {} depends on which member the autoscaler takes for its "
      "template{}.",
      snapshot.group(one.group).name, is_zone ? "spans zones" : "has members that differ",
      workload.empty() ? snapshot.cluster().NameOf(pod) : workload,
      is_zone ? ", and on the zone in which the node boots" : ""));
}

FilterOptions EmbeddedSchedulerOf(const AutoscalerOptions& options) {
  FilterOptions filters{.loose_namespace_selectors = options.rules.loose_namespace_selectors,
                        .devices_serve_extended_resources = options.rules.knows_extended_devices};
  if (!options.simulates_devices) filters.disabled = {"DynamicResources"};
  return filters;
}

}  // namespace

StaticAutoscaler::StaticAutoscaler(const NodeAutoscalerInputs& inputs,
                                   const AutoscalerOptions& options,
                                   const ClusterAutoscalerPlugins& plugins)
    : snapshot_(inputs.snapshot),
      cloud_(inputs.cloud),
      can_boot_([&groups = inputs.groups](NodeGroupId group) { return groups.CanBoot(group); }),
      options_(options),
      stop_(inputs.run.stop),
      seed_(inputs.run.seed),
      random_(snapshot_, Random(inputs.run.seed)),
      checker_(snapshot_, EmbeddedSchedulerOf(options), plugins.filters),
      inspector_(snapshot_.dictionary(), options.node_health),
      template_provider_(snapshot_, inspector_, options, seed_),
      working_copy_(snapshot_, options),
      pod_list_processor_(
          DefaultPodListProcessor(snapshot_, checker_, options.expendable_pods_priority_cutoff,
                                  options.rules.equivalence_ignores_env, &*random_)),
      orchestrator_({snapshot_, options, options.priorities, *random_}, checker_, plugins),
      drain_rules_(plugins.drain_rules),
      scale_down_order_(plugins.scale_down_order),
      has_own_processors_(!plugins.pod_list_processors.empty()) {
  for (const auto& make : plugins.pod_list_processors) pod_list_processor_.Add(make());
}

std::vector<ScaleUpRequest> StaticAutoscaler::ScaleUp(Present now, const LoopOptions& loop) {
  LoopReport* report = loop.report;
  ThrowIfStopped(stop_);
  const ClusterState state = StateAt(now);
  if (!state.healthy) {
    if (report != nullptr) report->outcome = LoopReport::Outcome::kClusterUnhealthy;
    return {};
  }

  const Random before = *random_;
  Templates templates;
  std::vector<Increase> increases;
  {
    const Snapshot::UnscoredTrial trial(snapshot_);
    working_copy_.AdaptPods();
    templates = template_provider_.Make(state, now, loop.variant);
    working_copy_.AdaptNodes(state, templates);
    increases = Decide(now, state, templates, loop);
    if (report != nullptr) NameOriginals(*report);
  }
  if (increases.empty() && loop.may_be_skipped) *random_ = before;

  std::vector<ScaleUpRequest> requests;
  requests.reserve(increases.size());
  for (const auto& [group, from, to] : increases) {
    requests.push_back({templates[group].value_or(NodeTemplate()).node, to - from});
  }
  return requests;
}

bool StaticAutoscaler::MayScaleUp(Present now) {
  if (options_.enforce_node_group_min_size) return true;
  if (snapshot_.pending_pods().empty()) return false;
  const ClusterState state = StateAt(now);
  const auto has_starting_nodes = [](const GroupState& group) { return !group.starting.empty(); };
  if (has_own_processors_ || std::ranges::any_of(state.groups, has_starting_nodes)) return true;

  const Snapshot::UnscoredTrial trial(snapshot_);
  working_copy_.AdaptPods();
  std::vector<NodeTemplate> growable;
  for (std::size_t variant = 0, end = template_provider_.CountVariants(state, now); variant < end;
       ++variant) {
    const Templates templates = template_provider_.Make(state, now, variant);
    const GrowthLimits limits(snapshot_, state, templates, can_boot_, options_);
    for (const NodeGroupId group : snapshot_.groups()) {
      const std::optional<NodeTemplate>& made = templates[group];
      if (made && !limits.SkipReasonOf(group)) growable.push_back(*made);
    }
  }
  working_copy_.RemoveExpendablePods();
  PodList pods = working_copy_.UnschedulablePods();
  ClearTPURequests().Process(snapshot_, pods);
  FilterOutExpendable(options_.expendable_pods_priority_cutoff).Process(snapshot_, pods);
  FilterOutDaemonSet().Process(snapshot_, pods);
  return AnyMayFit(snapshot_, checker_, pods, growable);
}

std::vector<Increase> StaticAutoscaler::Decide(Present now, const ClusterState& state,
                                               const Templates& templates,
                                               const LoopOptions& loop) {
  using enum LoopReport::Outcome;
  LoopReport* report = loop.report;
  const GrowthLimits limits(snapshot_, state, templates, loop.can_boot ? loop.can_boot : can_boot_,
                            options_);
  if (report != nullptr) {
    for (const NodeGroupId group : snapshot_.groups()) {
      report->groups.Add(
          {limits.SkipReasonOf(group), templates[group].value_or(NodeTemplate()).member});
    }
  }

  const PodList pods = PodsThatNeedNodes(now, report);
  std::vector<Increase> increases;
  LoopReport::Outcome outcome = kNoPods;
  if (pods.empty()) {
    outcome = kNoPods;
  } else if (options_.max_nodes_total > 0 && state.usable_count >= options_.max_nodes_total) {
    outcome = kMaxNodesTotal;
  } else if (AreTooNew(pods, now)) {
    outcome = kPodsTooNew;
  } else {
    increases = orchestrator_.ScaleUp(pods, templates, limits, report);
    outcome = increases.empty() ? kNoOption : kChose;
  }

  if (options_.enforce_node_group_min_size &&
      (increases.empty() || options_.rules.enforces_minimums_after_scale_up)) {
    increases = limits.ToMinimumSizes(std::move(increases));
  }
  if (report != nullptr) {
    report->outcome = outcome;
    report->for_min_size = outcome != kChose && !increases.empty();
  }
  return increases;
}

PodList StaticAutoscaler::PodsThatNeedNodes(Present now, LoopReport* report) {
  PodList pods = working_copy_.UnschedulablePods();
  CombinedPodListProcessor::StageListener listener;
  if (report != nullptr) {
    report->unschedulable_count = static_cast<int>(pods.size());
    listener = [&](std::string_view processor, const PodList& left) {
      report->stages.push_back({std::string(processor), left});
    };
  }
  pod_list_processor_.Process(snapshot_, pods, listener);

  std::erase_if(pods, [&](PodId pod) {
    const Duration flag = options_.new_pod_scale_up_delay;
    const Duration delay = std::max(flag, snapshot_.cohort(pod).scale_up_delay.value_or(flag));
    const bool too_young = !now.IsPast(snapshot_.pod(pod).created + delay);
    if (too_young && report != nullptr) report->too_young.push_back(pod);
    return too_young;
  });
  return pods;
}

// The autoscaler waits if the pods are very new, as more are probably coming. It waits longer for
// pods that request GPUs, because GPU nodes are expensive.
bool StaticAutoscaler::AreTooNew(const PodList& pods, Present now) const {
  if (now.waits_are_over || !options_.bypassed_scheduler_names.empty()) return false;
  Time oldest = Time::max();
  Time oldest_with_gpu = Time::max();
  for (const PodId pod : pods) {
    const Time created = snapshot_.pod(pod).created;
    oldest = std::min(oldest, created);
    if (snapshot_.cohort(pod).containers_request_gpus)
      oldest_with_gpu = std::min(oldest_with_gpu, created);
  }
  return now.time - oldest < std::chrono::seconds(2) ||
         (oldest_with_gpu != Time::max() && now.time - oldest_with_gpu < std::chrono::seconds(30));
}

// Replaces the copies of pods from draining nodes with their originals, because the copies vanish
// with the loop's trial. It also sorts each list into the input's order.
void StaticAutoscaler::NameOriginals(LoopReport& report) const {
  const auto rename = [&](PodList& pods) {
    IdSet<PodId> originals;
    for (const PodId pod : pods)
      originals.Insert(snapshot_.pod(pod).copy_of ? snapshot_.pod(pod).copy_of : pod);
    pods = originals.ToVector();
  };
  rename(report.too_young);
  for (LoopReport::Stage& stage : report.stages) rename(stage.pods);
  for (GroupReport& group : report.groups) rename(group.pods);
  for (LoopReport::NoScaleUp& no_scale_up : report.no_scale_up) rename(no_scale_up.pods);
  std::ranges::sort(report.no_scale_up, {}, &LoopReport::NoScaleUp::pods);
}

Templates StaticAutoscaler::Observe(Present now) {
  return template_provider_.Make(StateAt(now), now);
}

std::size_t StaticAutoscaler::CountTemplateVariants(Present now) {
  return template_provider_.CountVariants(StateAt(now), now);
}

std::vector<std::vector<PoolVerdict>> StaticAutoscaler::BestVerdicts(Present now,
                                                                     std::span<const PodId> pods) {
  const ClusterState state = StateAt(now);
  std::vector<std::vector<PoolVerdict>> best;
  const std::size_t variants = pods.empty() ? 0 : template_provider_.CountVariants(state, now);
  for (std::size_t variant = 0; variant < variants; ++variant) {
    const Snapshot::Trial trial(snapshot_);
    const Templates templates = template_provider_.Make(state, now, variant);
    working_copy_.AdaptNodes(state, templates);
    const GrowthLimits limits(snapshot_, state, templates, can_boot_, options_);
    auto verdicts = PoolVerdictsOf(snapshot_, checker_, templates, limits, pods);
    if (variant == 0) best = verdicts;
    for (std::size_t pod = 0; pod < pods.size(); ++pod) {
      for (std::size_t place = 0; place < verdicts[pod].size(); ++place) {
        PoolVerdict& verdict = verdicts[pod][place];
        if (!state.healthy) verdict.skipped = {SkipReason::Type::kClusterUnhealthy};
        PoolVerdict& so_far = best[pod][place];
        const auto rank = [](const FilterStatus& status) {
          return status.empty() ? -1 : status.distance;
        };
        if (so_far.status.empty() != verdict.status.empty())
          WarnOfChance(snapshot_, pods[pod], so_far, verdict);
        if (variant == 0 || rank(verdict.status) < rank(so_far.status)) so_far = std::move(verdict);
      }
    }
  }
  return best;
}

bool StaticAutoscaler::CanGrowToMinimums(Present now) {
  const ClusterState state = StateAt(now);
  const Templates templates = template_provider_.Make(state, now);
  return state.healthy &&
         !GrowthLimits(snapshot_, state, templates, can_boot_, options_).ToMinimumSizes({}).empty();
}

void StaticAutoscaler::AdaptForScaleDown(Present now) {
  const ClusterState state = StateAt(now);
  working_copy_.AdaptPods();
  working_copy_.AdaptNodes(state, template_provider_.Make(state, now));
}

void StaticAutoscaler::ViewForScaleDown(Present now,
                                        const std::function<void(const ScaleDownView&)>& work) {
  const Snapshot::UnscoredTrial trial(snapshot_);
  AdaptForScaleDown(now);
  work(AddPendingPods(now));
}

ScaleDownView StaticAutoscaler::AddPendingPods(Present now, const PodList& drained) {
  // A pending pod that fits a node counts as being there.
  PodList pods = working_copy_.UnschedulablePods();
  pods.insert(pods.end(), drained.begin(), drained.end());
  if (!pods.empty()) {
    // It does not draw from `random_`, because a simulation skips the loops that change nothing.
    // The seed is mixed with the last pod's id, so that successive drains draw differently.
    const PodId original = snapshot_.pod(pods.back()).copy_of;
    Random random(Lottery(seed_).TicketOf(original ? original : pods.back()));
    FilterOutExpendable(options_.expendable_pods_priority_cutoff).Process(snapshot_, pods);
    FilterOutSchedulable(snapshot_, checker_, options_.rules.equivalence_ignores_env, &random)
        .Process(snapshot_, pods);
  }
  return {snapshot_, checker_, inspector_, drain_rules_, scale_down_order_, now, seed_};
}

std::vector<Unneeded> StaticAutoscaler::FindUnneeded(
    Present now, const std::function<std::size_t(std::vector<NodeId>&)>& shortlist) {
  std::vector<Unneeded> unneeded;
  if (!options_.scale_down.enabled || !StateAt(now).healthy) return unneeded;
  {
    const Snapshot::UnscoredTrial trial(snapshot_);
    AdaptForScaleDown(now);
    PodList drained;
    CurrentlyDrainedNodes().Process(snapshot_, drained);
    ScaleDownPlanner planner(AddPendingPods(now, drained), options_);
    std::vector<NodeId> candidates = planner.Candidates();
    std::erase_if(candidates, [&](NodeId node) { return !cloud_.CanTerminate(node); });
    const std::size_t most = shortlist ? shortlist(candidates) : limits::kNodes;
    unneeded = planner.FindUnneeded(candidates, std::min(most, MostUnneeded(options_)));
  }
  if (options_.scale_down.max_drain_parallelism < 1) {
    std::erase_if(unneeded, [](const Unneeded& each) { return !each.is_empty; });
  }
  if (!scale_down_order_) {
    // The real autoscaler keeps its unneeded nodes in a hash map, so it does not remove them in the
    // order in which it found them.
    const Lottery order = Lottery(seed_).Another();
    std::ranges::sort(unneeded, {},
                      [&](const Unneeded& each) { return order.TicketOf(each.node); });
  }
  std::ranges::stable_sort(
      unneeded, {}, [](const Unneeded& each) { return std::pair(!each.is_empty, each.is_risky); });
  return unneeded;
}

bool StaticAutoscaler::MayRemove(NodeId node, Present now) {
  const Snapshot::Trial trial(snapshot_);
  working_copy_.AdaptPods();
  working_copy_.RemoveExpendablePods();
  return ScaleDownPlanner(AddPendingPods(now), options_).ReasonsToKeep(node).empty();
}

std::vector<NodeId> StaticAutoscaler::BusyDuringDrainOf(NodeId node, Present now) {
  const Snapshot::UnscoredTrial trial(snapshot_);
  working_copy_.AdaptPods();
  working_copy_.RemoveExpendablePods();
  AddTaint(snapshot_, node, {symbols::kToBeDeleted});
  PodList drained;
  CurrentlyDrainedNodes().Process(snapshot_, drained);
  PodList left = drained;
  Random random(Lottery(seed_).TicketOf(node));
  FilterOutSchedulable(snapshot_, checker_, options_.rules.equivalence_ignores_env, &random)
      .Process(snapshot_, left);
  NodeSet busy;
  for (const PodId pod : drained) {
    const NodeId host = snapshot_.pod(pod).node;
    if (host && !UtilizationOf(snapshot_, host, options_.scale_down, now).IsLow(options_.rules))
      busy.Insert(host);
  }
  return busy.ToVector();
}

std::size_t MostUnneeded(const AutoscalerOptions& options) {
  const Duration wait = std::max(options.scale_down.unneeded_time, Duration(1));
  const auto loops = wait / std::clamp(options.scan_interval, Duration(1), wait);
  const auto at_a_time = static_cast<std::size_t>(std::max(0, options.scale_down.max_parallelism));
  return at_a_time * (std::min<std::size_t>(loops, limits::kNodes) + 1);
}

}  // namespace plimsoll
