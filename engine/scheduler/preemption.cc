#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include <absl/container/inlined_vector.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/devices/reservations.h>
#include <plimsoll/engine/scheduler/circular_scan.h>
#include <plimsoll/engine/scheduler/pods_by_priority.h>
#include <plimsoll/engine/scheduler/preemption.h>
#include <plimsoll/proto/policy.pb.h>

// Follows kubernetes/pkg/scheduler/framework/preemption/preemption.go and
// kubernetes/pkg/scheduler/framework/plugins/defaultpreemption/default_preemption.go.

namespace plimsoll {
namespace {

struct PreemptionCandidate {
  Preemption preemption;
  int violations = 0;  // The number of victims that violate a PodDisruptionBudget.
  // The node counts as a candidate but cannot be the best, so its victims were not computed.
  bool is_beaten = false;
};

using Resident = PodsByPriority::Entry;

// A pod that has not started counts as starting just now.
Time StartOf(const Pod& pod) { return pod.started == kNoTime ? Time::max() : pod.started; }

void SortByImportance(const Snapshot& snapshot, Lottery lottery, std::span<Resident> pods) {
  const auto seniority = [&](PodId pod) {
    return std::pair(StartOf(snapshot.pod(pod)), lottery.TicketOf(pod));
  };
  std::ranges::sort(pods, [&](const Resident& left, const Resident& right) {
    return left.priority != right.priority ? left.priority > right.priority
                                           : seniority(left.pod) < seniority(right.pod);
  });
}

// The criteria for choosing among candidates, in kube-scheduler's order. Lower is better.
auto CostOf(const Snapshot& snapshot, Lottery lottery, const PreemptionCandidate& candidate) {
  const PodList& victims = candidate.preemption.victims;
  std::int64_t priority_sum = 0;
  for (const PodId victim : victims) {
    priority_sum += snapshot.shape(victim).priority + (std::int64_t{1} << 31);
  }
  return std::tuple(candidate.violations, snapshot.shape(victims.front()).priority, priority_sum,
                    victims.size(), -StartOf(snapshot.pod(victims.front())).time_since_epoch(),
                    lottery.TicketOf(victims.front()));
}

// Takes pods off a node and puts them back, and asks the filters whether a pod fits.
class VictimTrial {
 public:
  VictimTrial(Snapshot& snapshot, const PodFit& fit, const Nominations& nominations, PodId pod,
              NodeId node)
      : snapshot_(snapshot),
        fit_(fit),
        nominations_(nominations),
        pod_(pod),
        node_(node),
        trial_(snapshot) {
    // The scheduler does not count on a victim's devices.
    SuspendAllocation(snapshot, Suspension::kAll);
  }

  void TakeOff(const Resident& other) { snapshot_.Unbind(other.pod); }
  void PutBack(const Resident& other) { snapshot_.Bind(other.pod, node_); }
  bool Fits() const { return nominations_.Keep(fit_, pod_, WordOf(node_), BitOf(node_)) != 0; }

 private:
  Snapshot& snapshot_;
  const PodFit& fit_;
  const Nominations& nominations_;
  PodId pod_;
  NodeId node_;
  Snapshot::Trial trial_;
};

// A faster VictimTrial that only adds up requests, for the usual pod that depends on other pods
// only through free resources.
class VictimSums {
 public:
  VictimSums(const Snapshot& snapshot, const Amounts& needs, NodeId node) {
    for (const auto& [resource, need] : needs)
      spare_.push_back({resource, snapshot.columns().Free(node, resource) - need});
  }

  void TakeOff(const Resident& other) { Count(other, +1); }
  void PutBack(const Resident& other) { Count(other, -1); }
  bool Fits() const {
    return std::ranges::all_of(spare_, [](const Amount& each) { return each.value >= 0; });
  }

 private:
  void Count(const Resident& other, int sign) {
    for (Amount& each : spare_) each.value += sign * AmountOf(*other.requests, each.resource);
  }

  absl::InlinedVector<Amount, kStandardResources.size()> spare_;
};

class VictimSearch {
 public:
  VictimSearch(Snapshot& snapshot, const PodFit& fit, const Nominations& nominations, PodId pod,
               Lottery lottery)
      : snapshot_(snapshot),
        fit_(fit),
        nominations_(nominations),
        pod_(pod),
        lottery_(lottery),
        only_room_(fit.OnlyRoom()),
        residents_(snapshot.Attached<PodsByPriority>()),
        priority_(snapshot.shape(pod).priority) {}

  // Finds the victims on a node that passes the fixed checks. The candidate `is_beaten` if even the
  // node's lowest priority is above `to_beat`.
  std::optional<PreemptionCandidate> On(NodeId node, std::optional<Priority> to_beat) {
    const std::span<const Resident> lower = residents_.Below(node, priority_);
    if (lower.empty()) return std::nullopt;
    const bool is_beaten = to_beat && lower.front().priority > *to_beat;
    if (!only_room_ && IsBarredByOtherPods(node, lower)) return std::nullopt;
    if (!only_room_ || nominations_.HasNominees(node)) {
      return Choose(VictimTrial(snapshot_, fit_, nominations_, pod_, node), node, lower, is_beaten);
    }
    VictimSums sums(snapshot_, *only_room_, node);
    if (!is_beaten) return Choose(sums, node, lower, is_beaten);
    // Most nodes are beaten, and the first pod or two show that they are candidates.
    for (const Resident& other : lower) {
      sums.TakeOff(other);
      if (sums.Fits()) return PreemptionCandidate{.is_beaten = true};
    }
    return std::nullopt;
  }

 private:
  // Whether the node fails a check that evicting its lower-priority pods cannot fix, such as an
  // anti-affinity to a pod elsewhere in the zone. This test is much cheaper than removing the pods
  // in a trial.
  bool IsBarredByOtherPods(NodeId node, std::span<const Resident> lower) const {
    return std::ranges::any_of(fit_.checks(), [&](const Check& check) {
      const auto counts_a_victim = [&](const Tally* tally) {
        return std::ranges::any_of(lower, [&](const Resident& other) {
          return snapshot_.census().Counts(*tally, snapshot_.pod(other.pod).cohort);
        });
      };
      return !check.tallies.empty() && check.keep(WordOf(node), BitOf(node)) == 0 &&
             std::ranges::none_of(check.tallies, counts_a_victim);
    });
  }

  // Removes every pod of lower priority, then reprieves as many as still leave room. Pods whose
  // eviction would violate a budget are reprieved first, and each group in order of importance.
  std::optional<PreemptionCandidate> Choose(auto&& stage, NodeId node,
                                            std::span<const Resident> lower, bool is_beaten) {
    for (const Resident& other : lower) stage.TakeOff(other);
    if (!stage.Fits()) return std::nullopt;
    if (is_beaten) return PreemptionCandidate{.is_beaten = true};

    victims_.clear();
    const auto reprieve = [&](const std::vector<Resident>& pods) {
      for (const Resident& other : pods) {
        stage.PutBack(other);
        if (stage.Fits()) continue;
        stage.TakeOff(other);
        victims_.push_back(other);
      }
    };
    by_importance_.assign(lower.begin(), lower.end());
    SortByImportance(snapshot_, lottery_, by_importance_);
    SplitByBudgets();
    reprieve(protected_);
    PreemptionCandidate candidate{{node}, static_cast<int>(victims_.size())};
    reprieve(unprotected_);
    if (victims_.empty()) return std::nullopt;
    SortByImportance(snapshot_, lottery_, victims_);
    for (const Resident& victim : victims_) candidate.preemption.victims.push_back(victim.pod);
    return candidate;
  }

  // Splits `by_importance_` into the pods that would violate a budget if all were evicted in order,
  // and the rest.
  void SplitByBudgets() {
    protected_.clear();
    unprotected_.clear();
    std::map<ObjectKey, int> spent;
    const Dictionary& dictionary = snapshot_.dictionary();
    for (const Resident& resident : by_importance_) {
      const PodId other = resident.pod;
      bool overdraws = false;
      for (const ObjectKey& key : snapshot_.census().BudgetsOf(snapshot_.pod(other).cohort)) {
        const Object& budget = *snapshot_.objects().Find(key);
        // Unlike the eviction API, preemption takes `{}` to select nothing, and a pod without
        // labels to be under no budget.
        if (dictionary[budget.Get<SelectorId>()].MatchesEverything() ||
            dictionary[snapshot_.cohort(other).labels].empty())
          continue;
        const auto& status = budget.As<kube::PodDisruptionBudget>().status();
        if (FindValue(status.disrupted_pods(), snapshot_.pod(other).Name()) != nullptr) continue;
        overdraws |= ++spent[key] > status.disruptions_allowed();
      }
      (overdraws ? protected_ : unprotected_).push_back(resident);
    }
  }

  Snapshot& snapshot_;
  const PodFit& fit_;
  const Nominations& nominations_;
  PodId pod_;
  Lottery lottery_;
  std::optional<Amounts> only_room_;
  PodsByPriority& residents_;
  Priority priority_;
  // The pods of the node being tried. These are members so that their memory is reused.
  std::vector<Resident> by_importance_;
  std::vector<Resident> protected_;
  std::vector<Resident> unprotected_;
  std::vector<Resident> victims_;
};

// The failure's nodes whose allocatable is too small for the request, even with no pods on them.
Word TooSmall(const Snapshot& snapshot, std::size_t word, const Failure& failure) {
  const std::optional<Amount>& room = failure.check->room;
  return room ? failure.nodes & ~snapshot.columns().LargeEnough(word, *room) : 0;
}

// The nodes that fail for a reason that preemption might resolve, as words of a set.
std::vector<Word> NodesWherePreemptionMayHelp(const Snapshot& snapshot, const PodFit& fit,
                                              const Nominations& nominations, PodId pod) {
  std::vector<Word> promising(snapshot.nodes().word_count());
  for (std::size_t word = 0; word < promising.size(); ++word) {
    Word nodes = snapshot.nodes().word(word);
    Word failing = 0;
    for (const Failure& failure : nominations.Diagnose(fit, pod, word, nodes)) {
      failing |= failure.nodes;
      nodes &= ~(failure.check->resolvable ? TooSmall(snapshot, word, failure) : failure.nodes);
    }
    promising[word] = nodes & failing;
  }
  return promising;
}

// The node that has `rank` others before it.
NodeId NodeOfRank(std::span<const Word> words, std::size_t rank) {
  std::size_t word = 0;
  while (std::cmp_greater_equal(rank, std::popcount(words[word])))
    rank -= std::popcount(words[word++]);
  Word nodes = words[word];
  for (; rank > 0; --rank) nodes &= nodes - 1;
  return FirstOf<NodeId>(word, nodes);
}

}  // namespace

std::optional<Preemption> FindPreemption(Snapshot& snapshot, const PodFit& fit,
                                         const Nominations& nominations, PodId pod,
                                         const NodeSet& hosts, Random& random, Lottery lottery) {
  if (!snapshot.shape(pod).may_preempt) return std::nullopt;
  const std::vector<Word> promising = NodesWherePreemptionMayHelp(snapshot, fit, nominations, pod);
  std::size_t count = 0;
  for (const Word nodes : promising) count += std::popcount(nodes);
  if (count == 0) return std::nullopt;

  // In a large cluster, the scheduler looks for a limited number of candidates from a random
  // offset.
  const std::size_t enough = std::max<std::size_t>(100, count / 10);
  // A search that fails leaves the generator as it was, so that skipping one changes nothing.
  Random drawn = random;
  const NodeId start = NodeOfRank(promising, count > enough ? drawn.Below(count) : 0);

  VictimSearch search(snapshot, fit, nominations, pod, lottery);
  std::optional<PreemptionCandidate> best;
  std::optional<Priority> to_beat;  // Set once the best violates no budget.
  std::size_t found = 0;
  const auto is_done = [&] { return found >= enough && to_beat; };
  for (std::size_t step = 0; step <= promising.size() && !is_done(); ++step) {
    const auto [word, mask] = StepOfScan(start.index(), promising.size(), step);
    Word nodes = promising[word] & hosts.word(word) & mask;
    for (nodes = fit.KeepFixed(word, nodes); nodes != 0 && !is_done(); nodes &= nodes - 1) {
      std::optional<PreemptionCandidate> candidate =
          search.On(FirstOf<NodeId>(word, nodes), to_beat);
      if (!candidate) continue;
      ++found;
      if (candidate->is_beaten ||
          (best && CostOf(snapshot, lottery, *best) <= CostOf(snapshot, lottery, *candidate)))
        continue;
      best = std::move(candidate);
      if (best->violations == 0)
        to_beat = snapshot.shape(best->preemption.victims.front()).priority;
    }
  }
  if (!best) return std::nullopt;
  random = drawn;
  return std::move(best->preemption);
}

bool CanPreemptOn(Snapshot& snapshot, const PodFit& fit, PodId pod, std::size_t word, Word nodes) {
  for (const Check& check : fit.checks()) {
    if (nodes != 0 && check.room) nodes &= snapshot.columns().LargeEnough(word, *check.room);
  }
  if (nodes == 0 || !snapshot.shape(pod).may_preempt) return false;
  const Nominations none(snapshot, {});
  VictimSearch search(snapshot, fit, none, pod, Lottery());
  return KeepIf<NodeId>(word, nodes, [&](NodeId node) {
           return search.On(node, std::nullopt).has_value();
         }) != 0;
}

}  // namespace plimsoll
