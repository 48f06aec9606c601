#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/clock/clock_driver.h>
#include <plimsoll/engine/simulation/clock/state.h>
#include <plimsoll/engine/simulation/upgrade/upgrader.h>

namespace plimsoll {
namespace {

// Returns `sampleEvery`, or by default a round interval that gives at most 1,500 samples.
Duration SampleInterval(const Scenario& scenario) {
  if (const std::optional<Duration> asked = scenario.sample_every) {
    if (*asked > Duration() && scenario.duration / *asked <= limits::kSamples) return *asked;
    throw InputError("spec.sampleEvery",
                     "gives more than the limit of " + Counted(limits::kSamples, "sample"));
  }
  for (const int seconds : {10, 30, 60, 120, 300, 600, 1800, 3600, 6 * 3600, 24 * 3600}) {
    if (scenario.duration <= 1500 * std::chrono::seconds(seconds))
      return std::chrono::seconds(seconds);
  }
  return std::chrono::weeks(1);
}

// Starts the control plane's clock, and returns the time of the start.
Time StartClock(ControlPlane& plane, const Scenario& scenario, EventSink events) {
  // Input without timestamps starts at midnight, so that CronJob schedules match the elapsed time.
  const Time now = plane.components().now();
  const Time start = now == Time() + RunOptions::kDumpAge ? Time() : now;
  plane.log().Open(std::move(events), scenario.duration);
  plane.StartClock(start, {scenario.node_startup, scenario.stock_out_notice});
  return start;
}

}  // namespace

ClockDriver::ClockDriver(ControlPlane& plane, const Scenario& scenario,
                         const std::string& default_namespace, EventSink events)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      scenario_(scenario),
      sample_every_(SampleInterval(scenario)),
      start_(StartClock(plane, scenario, std::move(events))),
      workload_index_(snapshot_),
      kubelets_(plane, workload_index_, scenario, default_namespace),
      machines_(plane, scenario),
      hpa_(plane, workload_index_, scenario, default_namespace),
      cron_(plane.controllers().control(), plane.log()),
      player_(plane, scenario, [this] { OnOtherChange(); }),
      shared_gpus_(plane),
      traced_pods_(plane, kubelets_, shared_gpus_, default_namespace),
      recorded_meter_(plane, scenario),
      trace_player_(plane, scenario, kubelets_, traced_pods_, recorded_meter_,
                    [this] { OnOtherChange(); }),
      unrunnable_(plane, workload_index_),
      node_meter_(snapshot_, plane.cloud(), plane.components().rates),
      pod_meter_(plane, workload_index_, unrunnable_, hpa_.LoadedWorkloads()),
      demand_meter_(plane, workload_index_, unrunnable_),
      next_cycle_(plane.descheduler().IsConfigured() ? start_ : kNever) {
  for (const auto& autoscaler : plane.node_autoscalers()) {
    for (Disruption& disruption : autoscaler->DisruptionsUnderWay())
      plane.drainer().Start(std::move(disruption));
  }
  snapshot_.SetWatcher(this);
  plane.TakeOverLaunches();
}

void ClockDriver::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  workload_index_.OnPodChange(pod, before);
  plane_.node_lifecycle().OnPodChange(id);
  plane_.drainer().OnPodChange(id, before);
  for (Actor* actor : actors_) actor->OnPodChange(id, before);
  for (const auto& autoscaler : plane_.node_autoscalers()) {
    autoscaler->OnPodChange(plane_.now(), id, before);
  }
  node_meter_.OnPodChange(id, before);
  pod_meter_.OnPodChange(id, before);
  demand_meter_.OnPodChange(id, before);
  unrunnable_.OnPodChange(id, before);
  shared_gpus_.OnPodChange(id, before);
  may_schedule_ |= pod.state != before.state || pod.deleted != before.deleted;
  if (pod.state == Pod::State::kGone && before.state != Pod::State::kGone) gone_pods_.push_back(id);
}

void ClockDriver::OnNodeChange(NodeId id, const Node& before) {
  plane_.node_lifecycle().OnNodeChange(id);
  plane_.drainer().OnNodeChange(id);
  for (Actor* actor : actors_) actor->OnNodeChange(id, before);
  for (const auto& autoscaler : plane_.node_autoscalers()) {
    autoscaler->OnNodeChange(plane_.now(), id, before);
  }
  node_meter_.OnNodeChange(id, before);
  demand_meter_.OnNodeChange(id, before);
  may_schedule_ = true;
  if (snapshot_.node(id).removed) gone_nodes_.push_back(id);
}

void ClockDriver::OnOtherChange() {
  hpa_.NoteObjects();
  cron_.NoteObjects();
  unrunnable_.Reconsider();
  for (const auto& autoscaler : plane_.node_autoscalers()) autoscaler->OnOtherChange(plane_.now());
  may_schedule_ = true;
}

void ClockDriver::RunDescheduler(Time now) {
  if (now < next_cycle_) return;
  plane_.Deschedule();
  const Duration interval = plane_.components().descheduler.interval;
  next_cycle_ = interval == Duration() ? kNever : now + interval;
}

void ClockDriver::RunAutoscaler(NodeAutoscaler& autoscaler) {
  for (bool has_acted = true; has_acted;) {
    has_acted = plane_.ScaleUp(autoscaler.Provision(plane_.present()));
    for (Disruption& disruption : autoscaler.Disrupt(plane_.present())) {
      has_acted |= plane_.Disrupt(std::move(disruption));
    }
  }
}

void ClockDriver::SettlePods() {
  plane_.RunControllers();
  shared_gpus_.Pack();
  if (!may_schedule_) return;
  do {
    plane_.SettlePods([this](PodId pod) { return shared_gpus_.MayTry(pod); });
  } while (shared_gpus_.Pack());
  may_schedule_ = false;
}

void ClockDriver::Moment(Time now) {
  const double seconds = SecondsOf(now - start_);
  plane_.set_now(now);
  plane_.log().set_seconds(seconds);

  player_.RunOnce(now);
  plane_.node_lifecycle().RunOnce(now);
  kubelets_.RunOnce(now);
  trace_player_.RunOnce(now);
  traced_pods_.RunOnce(now);
  machines_.RunOnce(now);
  cron_.RunOnce(now);
  SettlePods();
  hpa_.RunOnce(now);
  plane_.drainer().RunOnce({now});
  plane_.upgrader().RunOnce();
  RunDescheduler(now);
  SettlePods();
  for (const auto& autoscaler : plane_.node_autoscalers()) RunAutoscaler(*autoscaler);
  plane_.drainer().RunOnce({now});
  plane_.upgrader().RunOnce();
  machines_.RunOnce(now);
  SettlePods();

  is_due_ = false;
  unrunnable_.EndMoment();
  node_meter_.EndMoment(seconds);
  pod_meter_.EndMoment(seconds);
  demand_meter_.EndMoment(seconds);
  if (recorded_meter_.is_active()) recorded_meter_.EndMoment(SampleAt(elapsed()));
  for (const PodId pod : std::exchange(gone_pods_, {})) snapshot_.Recycle(pod);
  for (const NodeId node : std::exchange(gone_nodes_, {})) snapshot_.Recycle(node);
}

Time ClockDriver::NextWake() const {
  if (is_due_) return plane_.now();
  Time next =
      std::min({next_cycle_, player_.NextWake(), recorded_meter_.NextWake(), cron_.NextWake(),
                plane_.node_lifecycle().NextWake(), plane_.drainer().NextWake(),
                plane_.upgrader().NextWake(), plane_.controllers().control().NextWake()});
  for (const auto& autoscaler : plane_.node_autoscalers())
    next = std::min(next, autoscaler->NextWake());
  for (const Actor* actor : actors_) next = std::min(next, actor->NextWake());
  return std::max(next, plane_.now());
}

results::Sample ClockDriver::SampleAt(Duration time) const {
  results::Sample sample;
  sample.set_seconds(SecondsOf(time));
  node_meter_.Describe(sample.seconds(), sample);
  pod_meter_.Describe(sample);
  return sample;
}

void ClockDriver::KeepSample(Duration time) {
  *result_.add_series() = SampleAt(time);
  node_meter_.KeepSample();
  pod_meter_.KeepSample();
  recorded_meter_.KeepSample();
}

void ClockDriver::RunUntil(Duration time) {
  const Time end = start_ + std::clamp(time, elapsed(), scenario_.duration);
  // A sample shows the state after every event at its time.
  const auto sample_before = [&](Time moment) {
    while (start_ + (result_.series_size() * sample_every_) < moment)
      KeepSample(result_.series_size() * sample_every_);
  };
  for (Time next = NextWake(); next <= end; next = NextWake()) {
    sample_before(next);
    Moment(next);
  }
  sample_before(end);
  plane_.set_now(end);
}

void ClockDriver::Resize(NodeGroupId id, int size) {
  const NodeGroup& group = snapshot_.group(id);
  if (group.type != NodeGroup::Type::kNodeGroup)
    throw InputError(group.name + " is not a node group, so it has no size to set");
  if (size < group.min_size || size > group.max_size) {
    throw InputError(fmt::format("the size of {} must be from {} to {}", group.name, group.min_size,
                                 group.max_size));
  }
  if (!plane_.groups().ExpectedOf(id))
    throw InputError(group.name + " has no nodes and no spec.template, so it cannot grow");

  std::vector<NodeId> members = snapshot_.MembersOf(id);
  const auto leaving = static_cast<int>(
      std::erase_if(members, [&](NodeId node) { return plane_.drainer().IsRemoving(node); }));
  const int surplus = std::max(0, static_cast<int>(members.size()) - size);
  if (size == group.size - leaving) return;
  plane_.log().set_seconds(SecondsOf(elapsed()));
  plane_.log().Mark("Resize", group.name, "from outside", size);
  // Each node that has yet to be removed lowers the size when it goes, so add those nodes here.
  plane_.groups().IncreaseSize(id, size + surplus + leaving - group.size);
  std::ranges::stable_sort(members, {}, [&](NodeId node) {
    return std::pair(RunsMovablePods(snapshot_, node), snapshot_.columns().Requested(node, kCpu));
  });
  for (const NodeId node : std::span(members).first(surplus)) {
    plane_.drainer().Start(
        {.nodes = {node}, .policy = DrainPolicy::OfKubectl(/*removes_nodes=*/true)});
  }
  for (const auto& autoscaler : plane_.node_autoscalers()) autoscaler->OnOtherChange(plane_.now());
  is_due_ = true;
}

void ClockDriver::Scale(const ObjectKey& workload, int replicas) {
  plane_.log().set_seconds(SecondsOf(elapsed()));
  hpa_.Scale(workload, replicas);
  plane_.controllers().CheckPodLimit();
  is_due_ = true;
}

results::SimulationState ClockDriver::State() {
  results::SimulationState state;
  *state.mutable_cluster() = SampleAt(elapsed());
  pod_meter_.Describe(state.cluster().seconds(), state);
  DescribeGroups(plane_, state);
  DescribePendingPods(snapshot_, workload_index_, pod_meter_, unrunnable_, state);
  DescribeWorkloads(workload_index_, hpa_, state);
  return state;
}

results::Simulate ClockDriver::Finish() {
  KeepSample(elapsed());
  plane_.upgrader().Interrupt();
  const double seconds = SecondsOf(elapsed());
  node_meter_.Report(seconds, result_);
  pod_meter_.Report(seconds, result_);
  recorded_meter_.Report(seconds, result_);
  *result_.mutable_summary()->mutable_elasticity() = demand_meter_.ElasticityUntil(seconds);
  for (const NodeGroupId id : snapshot_.groups()) {
    auto& row = *result_.mutable_node_groups(static_cast<int>(id.index()));
    row.set_back_off_count(plane_.groups().CountOfGiveUps(id));
    row.set_interruption_count(machines_.InterruptionCountOf(id));
  }
  result_.mutable_marks()->Add(plane_.log().marks().begin(), plane_.log().marks().end());
  for (const auto& [workload, sentence] : plane_.record().stalls) result_.add_stalled(sentence);
  for (results::Upgrade& each : plane_.upgrader().Report())
    *result_.add_upgrades() = std::move(each);
  result_.mutable_summary()->set_duration_seconds(seconds);
  result_.set_scenario(scenario_.name);
  result_.set_start(FormatTime(start_));
  plane_.StoreMemory();
  snapshot_.SetWatcher(nullptr);
  traced_pods_.GiveNamesToCluster();
  return std::move(result_);
}

}  // namespace plimsoll
