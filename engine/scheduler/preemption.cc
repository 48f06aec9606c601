#include <map>
#include <tuple>

#include <absl/container/inlined_vector.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/scheduler/preemption.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

struct PreemptionCandidate {
  Preemption preemption;
  int violations = 0;  // Victims that a disruption budget does not allow.
  // The node counts towards the sample, but cannot win, so its victims were not worked out.
  bool is_beaten = false;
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
        trial_(snapshot) {}

  void TakeOff(PodId other) { snapshot_.Unbind(other); }
  void PutBack(PodId other) { snapshot_.Bind(other, node_); }
  bool Fits() const { return nominations_.Keep(fit_, pod_, WordOf(node_), BitOf(node_)) != 0; }

 private:
  Snapshot& snapshot_;
  const PodFit& fit_;
  const Nominations& nominations_;
  PodId pod_;
  NodeId node_;
  Snapshot::Trial trial_;
};

// The same by sums alone, for the usual pod that wants nothing of other pods but their room.
class Reckoning {
 public:
  Reckoning(const Snapshot& snapshot, const Amounts& needs, NodeId node) : snapshot_(snapshot) {
    for (const auto& [resource, need] : needs)
      spare_.push_back({resource, snapshot.columns().Free(node, resource) - need});
  }

  void TakeOff(PodId other) { Count(other, +1); }
  void PutBack(PodId other) { Count(other, -1); }
  bool Fits() const {
    return std::ranges::all_of(spare_, [](const Amount& each) { return each.value >= 0; });
  }

 private:
  void Count(PodId other, int sign) {
    const Amounts& requests = snapshot_.shape(other).requests;
    for (Amount& each : spare_) each.value += sign * AmountOf(requests, each.resource);
  }

  const Snapshot& snapshot_;
  absl::InlinedVector<Amount, kStandardResources.size()> spare_;
};

class VictimSearch {
 public:
  VictimSearch(Snapshot& snapshot, const PodFit& fit, const Nominations& nominations, PodId pod)
      : snapshot_(snapshot),
        fit_(fit),
        nominations_(nominations),
        pod_(pod),
        only_room_(fit.OnlyRoom()) {}

  // A node is beaten if even its lowest priority is above `to_beat`.
  std::optional<PreemptionCandidate> On(NodeId node, std::optional<Priority> to_beat) {
    const Priority priority = snapshot_.shape(pod_).priority;
    lower_.clear();
    std::ranges::copy_if(snapshot_.PodsOn(node), std::back_inserter(lower_),
                         [&](PodId other) { return snapshot_.shape(other).priority < priority; });
    if (lower_.empty()) return std::nullopt;
    if (!only_room_ || nominations_.HasNominees(node)) {
      return Choose(VictimTrial(snapshot_, fit_, nominations_, pod_, node), node, to_beat);
    }
    if (fit_.KeepFixed(WordOf(node), BitOf(node)) == 0) return std::nullopt;
    return Choose(Reckoning(snapshot_, *only_room_, node), node, to_beat);
  }

 private:
  // Takes away every pod of lower priority, then puts back as many as still leave room: first
  // those that a budget protects, and the most important first.
  std::optional<PreemptionCandidate> Choose(auto&& stage, NodeId node,
                                            std::optional<Priority> to_beat) {
    for (const PodId other : lower_) stage.TakeOff(other);
    if (!stage.Fits()) return std::nullopt;
    const auto matters_more = [&](PodId other) {
      return snapshot_.shape(other).priority > to_beat;
    };
    if (to_beat && std::ranges::all_of(lower_, matters_more))
      return PreemptionCandidate{.is_beaten = true};

    PreemptionCandidate candidate{{node}};
    PodList& victims = candidate.preemption.victims;
    const auto reprieve = [&](const PodList& pods) {
      for (const PodId other : pods) {
        stage.PutBack(other);
        if (stage.Fits()) continue;
        stage.TakeOff(other);
        victims.push_back(other);
      }
    };
    SortByImportance(snapshot_, lower_);
    const auto [protected_pods, others] = SplitByBudgets(lower_);
    reprieve(protected_pods);
    candidate.violations = static_cast<int>(victims.size());
    reprieve(others);
    if (victims.empty()) return std::nullopt;
    SortByImportance(snapshot_, victims);
    return candidate;
  }

  // Those whose going would overdraw a budget, if all of `pods` went in order; and the rest.
  std::pair<PodList, PodList> SplitByBudgets(const PodList& pods) {
    std::pair<PodList, PodList> split;
    std::map<ObjectKey, int> spent;
    const Dictionary& dictionary = snapshot_.dictionary();
    for (const PodId other : pods) {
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
      (overdraws ? split.first : split.second).push_back(other);
    }
    return split;
  }

  Snapshot& snapshot_;
  const PodFit& fit_;
  const Nominations& nominations_;
  PodId pod_;
  std::optional<Amounts> only_room_;
  PodList lower_;  // On the present node.
};

// Those of a failure's nodes that would lack its resource even with no pod on them.
Word TooSmall(const Snapshot& snapshot, std::size_t word, const Failure& failure) {
  const std::optional<Amount>& room = failure.check->room;
  return room ? failure.nodes & ~snapshot.columns().LargeEnough(word, *room) : 0;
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
      nodes &= ~(failure.check->resolvable ? TooSmall(snapshot, word, failure) : failure.nodes);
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
    if (!best || (!candidate->is_beaten && CostOf(snapshot, *candidate) < CostOf(snapshot, *best)))
      best = std::move(candidate);
    if (++found >= enough && best->violations == 0) break;
  }
  if (!best) return std::nullopt;
  return std::move(best->preemption);
}

}  // namespace plimsoll
