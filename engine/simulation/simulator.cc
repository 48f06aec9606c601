#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/simulator.h>

#include "plimsoll/base/limits.h"

namespace plimsoll {
namespace {

// A round number of seconds that gives at most 1,500 samples.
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

}  // namespace

Simulator::Simulator(Setup setup)
    : snapshot_(setup.snapshot),
      scenario_(setup.scenario),
      start_(setup.start),
      sample_every_(SampleInterval(scenario_)),
      log_(std::move(setup.events), scenario_.duration),
      cloud_(snapshot_),
      provisioning_(snapshot_, cloud_, setup.options.autoscaler.provisioning,
                    scenario_.stock_out_notice, log_),
      scheduler_(snapshot_, setup.options.seed, setup.plugins),
      autoscaler_(snapshot_, provisioning_, setup.options, std::move(setup.priorities),
                  setup.plugins),
      descheduler_(snapshot_, setup.plugins.deschedule),
      plane_(snapshot_, scheduler_, autoscaler_, cloud_, setup.options, start_,
             setup.plugins.admission),
      roster_(snapshot_),
      kubelets_(plane_, roster_, scenario_, setup.default_namespace),
      machines_(plane_, scenario_, log_),
      drains_(plane_, log_),
      hpa_(plane_, roster_, scenario_, setup.default_namespace, log_),
      cron_(plane_, log_),
      autoscaler_loop_(plane_, provisioning_, machines_, drains_, log_),
      script_(plane_, scenario_, kubelets_, drains_, log_,
              [this] {
                hpa_.NoteObjects();
                cron_.NoteObjects();
                autoscaler_loop_.NoteChange();
                may_schedule_ = true;
              }),
      node_meter_(snapshot_, machines_, setup.options.rates),
      pod_meter_(plane_, roster_, hpa_.LoadedWorkloads(), log_),
      actors_{&script_, &kubelets_, &machines_, &hpa_, &cron_, &drains_, &autoscaler_loop_},
      next_cycle_(descheduler_.IsConfigured() ? start_ : kNever) {
  snapshot_.SetWatcher(this);
}

void Simulator::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  roster_.OnPodChange(pod, before);
  for (Actor* actor : actors_) actor->OnPodChange(id, before);
  node_meter_.OnPodChange(id, before);
  pod_meter_.OnPodChange(id, before);
  may_schedule_ |= pod.state != before.state || pod.deleted != before.deleted;
  if (pod.state == Pod::State::kGone && before.state != Pod::State::kGone) gone_pods_.push_back(id);
}

void Simulator::OnNodeChange(NodeId id, const Node& before) {
  for (Actor* actor : actors_) actor->OnNodeChange(id, before);
  node_meter_.OnNodeChange(id, before);
  may_schedule_ = true;
  if (snapshot_.node(id).removed) gone_nodes_.push_back(id);
}

void Simulator::SettlePods() {
  plane_.RunControllers();
  if (may_schedule_) plane_.SettlePods();
  may_schedule_ = false;
}

void Simulator::Moment(Time now) {
  const double seconds = SecondsOf(now - start_);
  plane_.controllers().control().set_now(now);
  log_.set_seconds(seconds);

  script_.RunOnce(now);
  kubelets_.RunOnce(now);
  machines_.RunOnce(now);
  cron_.RunOnce(now);
  SettlePods();
  hpa_.RunOnce(now);
  drains_.RunOnce(now);
  if (next_cycle_ <= now) {
    plane_.Deschedule(descheduler_, now);
    const Duration interval = plane_.options().timers.descheduling_interval;
    next_cycle_ = interval == Duration() ? kNever : now + interval;
  }
  SettlePods();
  autoscaler_loop_.RunOnce(now);
  drains_.RunOnce(now);
  machines_.RunOnce(now);
  SettlePods();

  node_meter_.EndMoment(seconds);
  pod_meter_.EndMoment(seconds);
  for (const PodId pod : std::exchange(gone_pods_, {})) snapshot_.Recycle(pod);
  for (const NodeId node : std::exchange(gone_nodes_, {})) snapshot_.Recycle(node);
}

Time Simulator::NextWake() const {
  Time next = next_cycle_;
  for (const Actor* actor : actors_) next = std::min(next, actor->NextWake());
  return std::max(next, plane_.now());
}

results::Sample Simulator::SampleAt(Duration time) const {
  results::Sample sample;
  sample.set_seconds(SecondsOf(time));
  node_meter_.Describe(sample.seconds(), sample);
  pod_meter_.Describe(sample);
  return sample;
}

void Simulator::KeepSample(Duration time) {
  *result_.add_series() = SampleAt(time);
  node_meter_.KeepSample();
  pod_meter_.KeepSample();
}

void Simulator::RunUntil(Duration time) {
  const Time end = start_ + std::clamp(time, elapsed(), scenario_.duration);
  // A sample shows what holds once all has happened at its time.
  const auto sample_before = [&](Time moment) {
    while (start_ + (result_.series_size() * sample_every_) < moment)
      KeepSample(result_.series_size() * sample_every_);
  };
  for (Time next = NextWake(); next <= end; next = NextWake()) {
    sample_before(next);
    Moment(next);
  }
  sample_before(end);
  plane_.controllers().control().set_now(end);
}

void Simulator::Resize(NodeGroupId group, int size) {
  std::vector<NodeId> members = snapshot_.MembersOf(group);
  const auto leaving = static_cast<int>(
      std::erase_if(members, [&](NodeId node) { return drains_.IsRemoving(node); }));
  const int surplus = std::max(0, static_cast<int>(members.size()) - size);
  log_.set_seconds(SecondsOf(elapsed()));
  log_.Mark("Resize", snapshot_.group(group).name, "from outside", size);
  cloud_.IncreaseSize(group, size + surplus + leaving - snapshot_.group(group).size,
                      cloud_.ExpectedOf(group));
  std::ranges::stable_sort(members, {},
                           [&](NodeId node) { return snapshot_.columns().Requested(node, kCpu); });
  for (const NodeId node : std::span(members).first(surplus))
    drains_.DrainInTurn({node}, /*then_removes=*/true);
  autoscaler_loop_.NoteChange();
  Moment(plane_.now());
}

results::SimulationState Simulator::State() const {
  results::SimulationState state;
  *state.mutable_cluster() = SampleAt(elapsed());
  for (const NodeGroupId id : snapshot_.groups()) {
    const NodeGroup& group = snapshot_.group(id);
    results::SimulationState::NodeGroup& row = *state.add_node_groups();
    row.set_node_group(group.name);
    row.set_size(group.size);
    row.set_min_size(group.min_size);
    row.set_max_size(group.max_size);
    row.set_booting_count(static_cast<int>(machines_[id].booting.size()));
    row.set_node_count(machines_[id].members + row.booting_count());
  }
  for (const WorkloadId id : roster_.ids()) {
    const Roster::Entry& entry = roster_[id];
    results::SimulationState::Workload& row = *state.add_workloads();
    row.set_workload(entry.name);
    row.set_pending_count(entry.pending);
    row.set_running_count(entry.running);
    row.set_ready_count(entry.ready);
    row.set_load(entry.load);
  }
  return state;
}

results::Simulate Simulator::Finish() {
  KeepSample(elapsed());
  const double seconds = SecondsOf(elapsed());
  node_meter_.Report(seconds, result_);
  pod_meter_.Report(seconds, result_);
  for (const NodeGroupId id : snapshot_.groups()) {
    result_.mutable_node_groups(static_cast<int>(id.index()))
        ->set_back_off_count(provisioning_.BackOffCountOf(id));
  }
  result_.mutable_marks()->Add(log_.marks().begin(), log_.marks().end());
  for (const auto& [workload, sentence] : plane_.ledger().stalls) result_.add_stalled(sentence);
  result_.mutable_summary()->set_duration_seconds(seconds);
  result_.set_scenario(scenario_.name);
  result_.set_start(FormatTime(start_));
  autoscaler_.StoreMemory();
  return std::move(result_);
}

}  // namespace plimsoll
