#include <ranges>
#include <tuple>

#include <fmt/core.h>

#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/engine/scheduler/score_arithmetic.h>

namespace plimsoll {

Scheduler::Scheduler(Snapshot& snapshot, std::uint64_t seed, const Plugins& plugins)
    : snapshot_(snapshot),
      random_(seed),
      tie_break_(plugins.tie_break),
      started_(RunningStatus(snapshot.dictionary())),
      unschedulable_(UnschedulableStatus(snapshot.dictionary())) {
  for (Profile& profile : CompileProfiles(snapshot, plugins)) {
    frameworks_.emplace_back(snapshot, std::move(profile), plugins);
  }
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

// Fills `sample_` with fitting nodes, from where the last search stopped, until there are enough.
void Scheduler::Sample(PodId pod, Framework& framework, const Nominations& nominations) {
  const PodFit& fit = framework.checker().FitOf(pod);
  const NodeSet& nodes = snapshot_.nodes();
  const std::size_t enough = framework.SampleSize(nodes.Count());
  const std::size_t words = nodes.word_count();
  const std::size_t first_word = next_node_ / kWordBits;
  const Word from_start = ~Word{0} << (next_node_ % kWordBits);

  sample_.clear();
  for (std::size_t step = 0; words > 0 && step <= words; ++step) {
    const std::size_t word = (first_word + step) % words;
    Word fitting = nodes.word(word);
    if (step == 0) fitting &= from_start;
    if (step == words) fitting &= ~from_start;
    for (fitting = nominations.Keep(fit, pod, word, fitting); fitting != 0;
         fitting &= fitting - 1) {
      sample_.push_back(FirstOf<NodeId>(word, fitting));
      if (sample_.size() < enough) continue;
      next_node_ = sample_.back().index() + std::size_t{1};
      return;
    }
  }
}

NodeId Scheduler::Choose(PodId pod, const Nominations& nominations) {
  Framework& framework = FrameworkOf(pod);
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
  return sample_[random_.Below(tied)];
}

// All of them, where there are too many such pods for the list to pay.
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
                        random_);
}

PodList Scheduler::Queue() const {
  PodList queue;
  for (const PodId pod : snapshot_.pending_pods()) {
    if (!snapshot_.shape(pod).gated && !snapshot_.pod(pod).IsTerminating()) queue.push_back(pod);
  }
  const auto rank = [&](PodId pod) {
    return std::tuple(-std::int64_t{snapshot_.shape(pod).priority}, snapshot_.pod(pod).created);
  };
  if (!std::ranges::is_sorted(queue, {}, rank)) std::ranges::stable_sort(queue, {}, rank);
  return queue;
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
  bool bound_any = false;
  bool freed_room = false;
  CohortId hopeless;  // Until something is bound, what one replica found holds for the next.
  for (const PodId pod : Queue()) {
    if (hooks.tries && !hooks.tries(pod)) continue;
    const CohortId cohort =
        IsLikeItsCohort(snapshot_, pod) ? snapshot_.pod(pod).cohort : CohortId();
    Preemption place;
    if (!cohort || cohort != hopeless) {
      place.node = Choose(pod, nominations);
      if (!place.node && AwaitsVictims(pod)) continue;
      if (!place.node && hooks.before_preempting) hooks.before_preempting();
      if (!place.node) place = ChooseVictims(pod, nominations).value_or(Preemption());
    }
    hopeless = place.node ? CohortId() : cohort;
    if (!place.node) {
      freed_room |= static_cast<bool>(snapshot_.status(pod).nominated_node);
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
    bound_any = true;
  }
  // A pod that loses its nomination gives up room that one before it in the queue may want.
  return bound_any || (freed_room && RunOnce(now, hooks));
}

}  // namespace plimsoll
