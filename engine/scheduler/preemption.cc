#include <map>
#include <tuple>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/scheduler/preemption.h>
#include <plimsoll/predicates/shortage.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

struct PreemptionCandidate {
  Preemption preemption;
  int violations = 0;  // Victims that a disruption budget does not allow.
};

// A pod that has not started counts as starting just now.
Time StartOf(const Pod& pod) { return pod.started == kNoTime ? Time::max() : pod.started; }

void SortByImportance(const Snapshot& snapshot, PodList& pods) {
  std::ranges::stable_sort(pods, {}, [&](PodId pod) {
    return std::tuple(-std::int64_t{snapshot.shape(pod).priority}, StartOf(snapshot.pod(pod)));
  });
}

// Lower is better, in the order of the scheduler's tests.
auto CostOf(const Snapshot& snapshot, const PreemptionCandidate& candidate) {
  const PodList& victims = candidate.preemption.victims;
  std::int64_t priority_sum = 0;
  for (const PodId victim : victims) {
    priority_sum += snapshot.shape(victim).priority + (std::int64_t{1} << 31);
  }
  return std::tuple(candidate.violations, snapshot.shape(victims.front()).priority, priority_sum,
                    victims.size(), -StartOf(snapshot.pod(victims.front())).time_since_epoch());
}

class VictimSearch {
 public:
  VictimSearch(Snapshot& snapshot, const PodFit& fit, const Nominations& nominations, PodId pod)
      : snapshot_(snapshot), fit_(fit), nominations_(nominations), pod_(pod) {}

  // Takes away every pod of lower priority, then puts back as many as still leave room: first
  // those that a budget protects, and the most important first.
  // Where even the lowest priority is above `to_beat`, it names no victims.
  std::optional<PreemptionCandidate> On(NodeId node, std::optional<Priority> to_beat) {
    PodList lower;
    for (const PodId other : snapshot_.PodsOn(node)) {
      if (snapshot_.shape(other).priority < snapshot_.shape(pod_).priority) lower.push_back(other);
    }
    if (lower.empty()) return std::nullopt;

    const Snapshot::Trial trial(snapshot_);
    for (const PodId other : lower) snapshot_.Unbind(other);
    if (!Fits(node)) return std::nullopt;

    SortByImportance(snapshot_, lower);
    if (to_beat && snapshot_.shape(lower.back()).priority > to_beat) return PreemptionCandidate();
    const auto [protected_pods, others] = SplitByBudgets(lower);
    PreemptionCandidate candidate{{node}};
    PodList& victims = candidate.preemption.victims;
    Reprieve(protected_pods, node, victims);
    candidate.violations = static_cast<int>(victims.size());
    Reprieve(others, node, victims);
    if (victims.empty()) return std::nullopt;
    SortByImportance(snapshot_, victims);
    return candidate;
  }

 private:
  bool Fits(NodeId node) const {
    return nominations_.Keep(fit_, pod_, WordOf(node), BitOf(node)) != 0;
  }

  void Reprieve(const PodList& pods, NodeId node, PodList& victims) {
    for (const PodId other : pods) {
      Snapshot::Trial trial(snapshot_);
      snapshot_.Bind(other, node);
      if (Fits(node)) {
        trial.Commit();
      } else {
        victims.push_back(other);
      }
    }
  }

  // Unlike the eviction API, preemption takes `{}` to select nothing.
  const std::vector<const Object*>& BudgetsOf(CohortId id) {
    const auto [entry, added] = budgets_.try_emplace(id);
    const Dictionary& dictionary = snapshot_.dictionary();
    const LabelSet& labels = dictionary[dictionary[id].labels];
    if (added && !labels.empty()) {
      entry->second = snapshot_.objects().InNamespace(Kind::kPodDisruptionBudget,
                                                      dictionary[id].namespace_name);
      std::erase_if(entry->second, [&](const Object* budget) {
        const Selector& selector = dictionary[budget->Get<SelectorId>()];
        return selector.MatchesEverything() || !selector.Matches(labels);
      });
    }
    return entry->second;
  }

  // Those whose going would overdraw a budget, if all of `pods` went in order; and the rest.
  std::pair<PodList, PodList> SplitByBudgets(const PodList& pods) {
    std::pair<PodList, PodList> split;
    std::map<const Object*, int> spent;
    for (const PodId other : pods) {
      bool overdraws = false;
      for (const Object* budget : BudgetsOf(snapshot_.pod(other).cohort)) {
        const auto& status = budget->As<kube::PodDisruptionBudget>().status();
        if (FindValue(status.disrupted_pods(), snapshot_.pod(other).Name()) != nullptr) continue;
        overdraws |= ++spent[budget] > status.disruptions_allowed();
      }
      (overdraws ? split.first : split.second).push_back(other);
    }
    return split;
  }

  Snapshot& snapshot_;
  const PodFit& fit_;
  const Nominations& nominations_;
  PodId pod_;
  std::map<CohortId, std::vector<const Object*>> budgets_;
};

// Those of a failure's nodes that would lack its resource even with no pod on them.
Word TooSmall(const Snapshot& snapshot, PodId pod, std::size_t word, const Failure& failure) {
  for (const Amount& request : snapshot.shape(pod).requests) {
    if (failure.check->reason != ShortageReason(snapshot.dictionary(), request.resource)) continue;
    return KeepIf<NodeId>(word, failure.nodes, [&](NodeId node) {
      return request.value > snapshot.columns().Allocatable(node, request.resource);
    });
  }
  return 0;
}

// The nodes whose failure taking pods away may mend.
std::vector<NodeId> PromisingNodes(const Snapshot& snapshot, const PodFit& fit,
                                   const Nominations& nominations, PodId pod) {
  std::vector<NodeId> promising;
  for (std::size_t word = 0; word < snapshot.nodes().word_count(); ++word) {
    Word nodes = snapshot.nodes().word(word);
    Word failing = 0;
    for (const Failure& failure : nominations.Diagnose(fit, pod, word, nodes)) {
      failing |= failure.nodes;
      nodes &=
          ~(failure.check->resolvable ? TooSmall(snapshot, pod, word, failure) : failure.nodes);
    }
    nodes &= failing;
    for (; nodes != 0; nodes &= nodes - 1) promising.push_back(FirstOf<NodeId>(word, nodes));
  }
  return promising;
}

}  // namespace

std::optional<Preemption> FindPreemption(Snapshot& snapshot, const PodFit& fit,
                                         const Nominations& nominations, PodId pod,
                                         const NodeSet& hosts, Random& random) {
  if (!snapshot.shape(pod).may_preempt) return std::nullopt;
  std::vector<NodeId> nodes = PromisingNodes(snapshot, fit, nominations, pod);

  // In a large cluster the scheduler settles for a sample, from a random place on.
  const std::size_t enough = std::max<std::size_t>(100, nodes.size() / 10);
  if (nodes.size() > enough) {
    std::ranges::rotate(nodes,
                        nodes.begin() + static_cast<std::ptrdiff_t>(random.Below(nodes.size())));
  }
  VictimSearch search(snapshot, fit, nominations, pod);
  std::optional<PreemptionCandidate> best;
  std::size_t found = 0;
  for (const NodeId node : nodes) {
    if (!hosts.Contains(node)) continue;
    std::optional<PreemptionCandidate> candidate = search.On(
        node, best && best->violations == 0
                  ? std::optional(snapshot.shape(best->preemption.victims.front()).priority)
                  : std::nullopt);
    if (!candidate) continue;
    if (!best ||
        (candidate->preemption.node && CostOf(snapshot, *candidate) < CostOf(snapshot, *best)))
      best = std::move(candidate);
    if (++found >= enough && best->violations == 0) break;
  }
  if (!best) return std::nullopt;
  return std::move(best->preemption);
}

}  // namespace plimsoll
