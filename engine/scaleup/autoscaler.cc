#include <plimsoll/engine/scaleup/autoscaler.h>
#include <plimsoll/engine/scaleup/prospects.h>
#include <plimsoll/processors/podlist/default_pod_list_processor.h>

namespace plimsoll {

Autoscaler::Autoscaler(Snapshot& snapshot, Cloud& cloud, const Options& options,
                       GroupPriorities priorities, const Plugins& plugins)
    : snapshot_(snapshot),
      cloud_(cloud),
      options_(options.autoscaler),
      stop_(options.stop),
      priorities_(std::move(priorities)),
      random_(options.seed),
      checker_(snapshot, {.loose_namespace_selectors = options_.rules.loose_namespace_selectors},
               plugins.filters),
      inspector_(snapshot.dictionary(), options_),
      template_provider_(snapshot, inspector_, options_),
      working_copy_(snapshot, options_),
      pod_list_processor_(DefaultPodListProcessor(checker_, nullptr, options_)),
      orchestrator_({snapshot, options, priorities_, random_}, checker_, plugins),
      drain_rules_(plugins.drain_rules),
      scale_down_order_(plugins.scale_down_order) {
  for (const auto& make : plugins.pod_list_processors) pod_list_processor_.Add(make());
}

std::vector<Increase> Autoscaler::RunOnce(Time now, LoopReport* report) {
  ThrowIfStopped(stop_);
  const ClusterState state = Survey(snapshot_, inspector_, options_, now);
  if (!state.healthy) {
    if (report != nullptr) report->outcome = LoopReport::Outcome::kClusterUnhealthy;
    return {};
  }

  Templates templates;
  std::vector<Increase> increases;
  {
    const Snapshot::UnscoredTrial trial(snapshot_);
    working_copy_.AdaptPods();
    templates = template_provider_.Make(state, now, variant_);
    working_copy_.AdaptNodes(state, templates);
    increases = Decide(now, state, templates, report);
    if (report != nullptr) NameOriginals(*report);
  }
  for (const auto& [group, from, to] : increases) {
    cloud_.IncreaseSize(group, to - from, templates[group].value_or(NodeTemplate()).node);
  }
  if (report != nullptr) report->increases = increases;
  return increases;
}

std::vector<Increase> Autoscaler::Decide(Time now, const ClusterState& state,
                                         const Templates& templates, LoopReport* report) {
  using enum LoopReport::Outcome;
  const GrowthLimits limits(snapshot_, state, templates, cloud_, options_);
  if (report != nullptr) {
    for (const NodeGroupId group : snapshot_.groups()) {
      report->groups.Add(
          {limits.ObstacleTo(group), templates[group].value_or(NodeTemplate()).member});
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

  const bool for_min_size = increases.empty() && options_.enforce_node_group_min_size;
  if (for_min_size) increases = limits.ToMinimumSizes();
  if (report != nullptr) {
    report->outcome = outcome;
    report->for_min_size = for_min_size && !increases.empty();
  }
  return increases;
}

PodList Autoscaler::PodsThatNeedNodes(Time now, LoopReport* report) {
  PodList pods = working_copy_.UnschedulablePods();
  // The real list comes out of a hash map, in another order each loop. The input's order would put
  // whole workloads on the nodes that have room, and leave whole workloads over for new ones.
  random_.Shuffle(pods);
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
    const bool too_young = now - snapshot_.pod(pod).created <= delay;
    if (too_young && report != nullptr) report->too_young.push_back(pod);
    return too_young;
  });
  return pods;
}

// More of a burst is probably on its way. GPU nodes are dear, so their pods hold up all the longer.
bool Autoscaler::AreTooNew(const PodList& pods, Time now) const {
  if (!options_.bypassed_scheduler_names.empty()) return false;
  Time oldest = Time::max();
  Time oldest_with_gpu = Time::max();
  for (const PodId pod : pods) {
    const Time created = snapshot_.pod(pod).created;
    oldest = std::min(oldest, created);
    if (snapshot_.cohort(pod).containers_request_gpus)
      oldest_with_gpu = std::min(oldest_with_gpu, created);
  }
  return now - oldest < std::chrono::seconds(2) ||
         (oldest_with_gpu != Time::max() && now - oldest_with_gpu < std::chrono::seconds(30));
}

// In the input's order. The stand-ins for pods on drained nodes will not outlast the loop's trial.
void Autoscaler::NameOriginals(LoopReport& report) const {
  const auto rename = [&](PodList& pods) {
    IdSet<PodId> originals;
    for (const PodId pod : pods)
      originals.Insert(snapshot_.pod(pod).copy_of ? snapshot_.pod(pod).copy_of : pod);
    pods = originals.ToVector();
  };
  rename(report.too_young);
  for (LoopReport::Stage& stage : report.stages) rename(stage.pods);
  for (GroupReport& group : report.groups) rename(group.pods);
  for (LoopReport::Stranded& stranded : report.stranded) rename(stranded.pods);
  std::ranges::sort(report.stranded, {}, &LoopReport::Stranded::pods);
}

Templates Autoscaler::Observe(Time now) {
  return template_provider_.Make(Survey(snapshot_, inspector_, options_, now), now);
}

std::size_t Autoscaler::CountTemplateVariants(Time now) {
  return template_provider_.CountVariants(Survey(snapshot_, inspector_, options_, now), now);
}

std::vector<std::vector<Prospect>> Autoscaler::Assess(Time now, std::span<const PodId> pods) {
  const ClusterState state = Survey(snapshot_, inspector_, options_, now);
  std::vector<std::vector<Prospect>> best;
  const std::size_t variants = pods.empty() ? 0 : template_provider_.CountVariants(state, now);
  for (std::size_t variant = 0; variant < variants; ++variant) {
    const Snapshot::Trial trial(snapshot_);
    const Templates templates = template_provider_.Make(state, now, variant);
    working_copy_.AdaptNodes(state, templates);
    const GrowthLimits limits(snapshot_, state, templates, cloud_, options_);
    auto prospects = ProspectsOf(snapshot_, checker_, templates, limits, pods);
    if (variant == 0) best = prospects;
    for (std::size_t pod = 0; pod < pods.size(); ++pod) {
      for (Prospect& prospect : prospects[pod]) {
        if (!state.healthy) prospect.obstacle = {Obstacle::Type::kClusterUnhealthy};
        Prospect& so_far = best[pod][prospect.group.index()];
        const auto rank = [](const Misfit& misfit) {
          return misfit.empty() ? -1 : misfit.distance;
        };
        if (variant == 0 || rank(prospect.misfit) < rank(so_far.misfit))
          so_far = std::move(prospect);
      }
    }
  }
  return best;
}

}  // namespace plimsoll
