#include <algorithm>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/devices/reservations.h>
#include <plimsoll/engine/scheduler/circular_scan.h>
#include <plimsoll/engine/scheduler/plugins.h>
#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/engine/scheduler/score_arithmetic.h>
#include <plimsoll/engine/scheduler/volume_binding.h>

// Follows kubernetes/pkg/scheduler/schedule_one.go.

namespace plimsoll {

Scheduler::Scheduler(Snapshot& snapshot, std::uint64_t seed, const SchedulerPlugins& plugins)
    : snapshot_(snapshot),
      random_(snapshot, Random(seed)),
      lottery_(seed),
      tie_break_(plugins.tie_break),
      started_(RunningStatus(snapshot.dictionary())),
      unschedulable_(UnschedulableStatus(snapshot.dictionary())),
      hopeless_(snapshot) {
  for (Profile& profile : CompileProfiles(snapshot, plugins)) {
    profiles_.push_back(&frameworks_.emplace_back(snapshot, std::move(profile), plugins).profile());
  }
  TrackDevices(snapshot);
  // In a large cluster, the input does not say where the real scheduler's last search stopped.
  const std::size_t node_count = snapshot.nodes().Count();
  if (frameworks_.front().SampleSize(node_count) < node_count)
    *next_node_ = random_->Below(node_count);
}

Framework& Scheduler::FrameworkOf(PodId pod) {
  const Symbol name = snapshot_.shape(pod).scheduler_name;
  for (Framework& framework : frameworks_) {
    if (framework.profile().scheduler_name == name) return framework;
  }
  snapshot_.notes().Warn(fmt::format(
      "The input has no profile for the scheduler {}, so its pods are placed as the default "
      "scheduler would place them.",
      snapshot_.dictionary()[name]));
  return frameworks_.front();
}

// Fills `sample_` with enough feasible nodes, starting where the last search stopped.
void Scheduler::Sample(PodId pod, Framework& framework, const Nominations& nominations) {
  const PodFit& fit = framework.checker().FitOf(pod);
  const NodeSet& nodes = snapshot_.nodes();
  const std::size_t enough = framework.SampleSize(nodes.Count());
  const std::size_t words = nodes.word_count();
  const std::size_t start = *next_node_;

  sample_.clear();
  for (std::size_t step = 0; words > 0 && step <= words; ++step) {
    const auto [word, mask] = StepOfScan(start, words, step);
    for (Word fitting = nominations.Keep(fit, pod, word, nodes.word(word) & mask); fitting != 0;
         fitting &= fitting - 1) {
      sample_.push_back(FirstOf<NodeId>(word, fitting));
      if (sample_.size() < enough) continue;
      *next_node_ = sample_.back().index() + std::size_t{1};
      return;
    }
  }
}

NodeId Scheduler::Choose(PodId pod, const Nominations& nominations) {
  Framework& framework = FrameworkOf(pod);
  if (!framework.checker().FitOf(pod).ErrorAmong(pod, snapshot_.nodes()).empty()) return {};
  const NodeId nominated = snapshot_.FindNode(snapshot_.status(pod).nominated_node);
  if (nominated && nominations.Keep(framework.checker().FitOf(pod), pod, WordOf(nominated),
                                    BitOf(nominated)) != 0) {
    return nominated;
  }

  Sample(pod, framework, nominations);
  if (sample_.size() <= 1) return sample_.empty() ? NodeId() : sample_.front();
  const std::span<const Score> scores = framework.ScoreNodes(pod, sample_);
  const Score highest = HighestOf(scores);
  std::size_t tied = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    sample_[tied] = sample_[i];
    tied += scores[i] == highest ? 1 : 0;
  }
  if (tie_break_ && tied > 1) return tie_break_(snapshot_, pod, std::span(sample_).first(tied));
  return sample_[random_->Below(tied)];
}

// Returns the nodes with pods below `priority`, or all nodes if listing them would cost too much.
NodeSet Scheduler::NodesWithLowerPods(Priority priority) {
  const Dictionary& dictionary = snapshot_.dictionary();
  while (cohorts_.size() < dictionary.cohort_count()) {
    const CohortId cohort(cohorts_.size());
    cohorts_.emplace(dictionary[cohort].shape->priority, cohort);
  }
  const auto lower =
      std::ranges::subrange(cohorts_.begin(), cohorts_.lower_bound(priority)) | std::views::values;
  std::size_t steps = 0;
  for (const CohortId cohort : lower) {
    steps += snapshot_.census().MembersOf(cohort).size() + 1;
    if (steps > snapshot_.cluster().nodes.size()) return snapshot_.nodes();
  }
  NodeSet nodes;
  for (const CohortId cohort : lower) {
    for (const PodId pod : snapshot_.census().MembersOf(cohort)) {
      if (const NodeId node = snapshot_.pod(pod).node) nodes.Insert(node);
    }
  }
  return nodes;
}

std::optional<Preemption> Scheduler::ChooseVictims(PodId pod, const Nominations& nominations) {
  Framework& framework = FrameworkOf(pod);
  const NodeSet hosts = NodesWithLowerPods(snapshot_.shape(pod).priority);
  if (!framework.profile().preempts || hosts.empty()) return std::nullopt;
  return FindPreemption(snapshot_, framework.checker().FitOf(pod), nominations, pod, hosts,
                        *random_, lottery_);
}

PodList Scheduler::Queue(Gangs& gangs) const {
  std::vector<std::tuple<std::int64_t, Time, PodId>> ranked;
  for (const PodId pod : snapshot_.pending_pods()) {
    if (snapshot_.shape(pod).gated || snapshot_.pod(pod).IsTerminating()) continue;
    const Gang* gang = gangs.WaitingGangOf(pod);
    const bool has_gangs_age = gang != nullptr && gang->created != kNoTime;
    ranked.emplace_back(-std::int64_t{snapshot_.shape(pod).priority},
                        has_gangs_age ? gang->created : snapshot_.pod(pod).created, pod);
  }
  if (!std::ranges::is_sorted(ranked)) std::ranges::sort(ranked);
  const auto pods = ranked | std::views::elements<2>;
  return {pods.begin(), pods.end()};
}

void Scheduler::Start(PodId pod, NodeId node, Time now) {
  BindVolumes(snapshot_, pod, node);
  Pod started = snapshot_.pod(pod);
  started.status = started_;
  started.started = now;
  snapshot_.UpdatePod(pod, started);
  snapshot_.Bind(pod, node);
}

NodeId Scheduler::Schedule(PodId pod, Time now) {
  const NodeId node = Choose(pod, Nominations(snapshot_, {}));
  if (node) Start(pod, node, now);
  return node;
}

void Scheduler::MarkUnschedulable(PodId pod) {
  const PodStatus status = snapshot_.status(pod);
  if (status.verdict == PodStatus::Verdict::kUnschedulable && !status.nominated_node) return;
  snapshot_.SetStatus(pod, unschedulable_);
}

bool Scheduler::EndsWithoutFiltering(PodId pod) {
  const PodFit& fit = FrameworkOf(pod).checker().FitOf(pod);
  if (fit.IsKeptOutOfQueue()) return true;
  if (fit.ErrorAmong(pod, snapshot_.nodes()).empty()) return false;
  if (snapshot_.status(pod).verdict != PodStatus::Verdict::kOther)
    snapshot_.SetStatus(pod, SchedulerErrorStatus(snapshot_.dictionary()));
  return true;
}

void Scheduler::LetPodsStartUnready() { started_ = UnreadyStatus(snapshot_.dictionary()); }

bool Scheduler::AwaitsVictims(PodId pod) const {
  const NodeId node = snapshot_.FindNode(snapshot_.status(pod).nominated_node);
  return node && std::ranges::any_of(snapshot_.PodsOn(node), [&](PodId other) {
           return snapshot_.pod(other).IsTerminating() &&
                  snapshot_.shape(other).priority < snapshot_.shape(pod).priority;
         });
}

bool Scheduler::Evict(const PodList& victims, const Hooks& hooks) {
  bool are_gone = true;
  for (const PodId victim : victims) {
    hooks.evict ? hooks.evict(victim) : snapshot_.RemovePod(victim);
    are_gone &= !snapshot_.pod(victim).node;
  }
  return are_gone;
}

bool Scheduler::RunOnce(Time now, const Hooks& hooks) {
  Nominations nominations(snapshot_);
  Gangs gangs(snapshot_, profiles_);
  Progress progress;
  // The cohort of the last pod, if it fitted nowhere. Its next replica will not fit either.
  CohortId failed_cohort;
  for (const PodId pod : Queue(gangs)) {
    if (hooks.tries && !hooks.tries(pod)) continue;
    if (Gang* gang = gangs.WaitingGangOf(pod)) {
      if (!std::exchange(gang->was_tried, true))
        ScheduleGang(*gang, nominations, now, hooks, progress);
      failed_cohort = {};
      continue;
    }
    const CohortId cohort =
        IsLikeItsCohort(snapshot_, pod) ? snapshot_.pod(pod).cohort : CohortId();
    Preemption place;
    const bool is_hopeless =
        cohort && (cohort == failed_cohort ||
                   (!hooks.retries_all && hopeless_.StillFails(pod, FrameworkOf(pod))));
    if (!is_hopeless) {
      place.node = Choose(pod, nominations);
      if (!place.node && (EndsWithoutFiltering(pod) || AwaitsVictims(pod))) continue;
      while (!place.node && DeallocateUnusedClaim(snapshot_, pod))
        place.node = Choose(pod, nominations);
      if (!place.node && hooks.before_preempting) hooks.before_preempting();
      if (!place.node) place = ChooseVictims(pod, nominations).value_or(Preemption());
      if (!place.node && cohort)
        hopeless_.Add(pod, FrameworkOf(pod).checker().FitOf(pod), nominations);
    }
    failed_cohort = place.node ? CohortId() : cohort;
    if (!place.node) {
      progress.freed_room |= static_cast<bool>(snapshot_.status(pod).nominated_node);
      MarkUnschedulable(pod);
      continue;
    }
    if (!Evict(place.victims, hooks)) {
      snapshot_.SetStatus(pod,
                          NominatedStatus(snapshot_.dictionary(), snapshot_.node(place.node).name));
      nominations.Add(pod, place.node);
      continue;
    }
    if (hooks.on_bind) hooks.on_bind(pod);
    Start(pod, place.node, now);
    progress.bound_any = true;
  }
  // A pod that loses its nomination frees room that a pod earlier in the queue may be able to use.
  return progress.bound_any || (progress.freed_room && RunOnce(now, hooks));
}

}  // namespace plimsoll
