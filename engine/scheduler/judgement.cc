#include <bit>

#include <plimsoll/engine/scheduler/judgement.h>

namespace plimsoll {
namespace {

std::string MessageFor(const Snapshot& snapshot, const PodFit& fit, const Nominations& nominations,
                       PodId pod) {
  const NodeSet& nodes = snapshot.nodes();
  ReasonCounts counts;
  for (std::size_t word = 0; word < nodes.word_count(); ++word) {
    for (const Failure& failure : nominations.Diagnose(fit, pod, word, nodes.word(word))) {
      counts[failure.check->reason] += std::popcount(failure.nodes);
    }
  }
  return UnschedulableMessage(nodes.Count(), fit.rejection(), counts);
}

Misfit MisfitBesideNominees(Snapshot& snapshot, const PodFit& fit, const Nominations& nominations,
                            PodId pod, NodeId node) {
  {
    const Snapshot::Trial trial(snapshot);
    nominations.Seat(pod, node);
    if (Misfit misfit = DescribeMisfit(snapshot, fit, pod, node); !misfit.empty()) return misfit;
  }
  return DescribeMisfit(snapshot, fit, pod, node);
}

}  // namespace

Judgement Judge(Snapshot& snapshot, Scheduler& scheduler, const Nominations& nominations, PodId pod,
                bool per_node) {
  Judgement judgement;
  if (snapshot.shape(pod).gated) {
    judgement.message = "Scheduling is blocked due to non-empty scheduling gates";
    return judgement;
  }

  Framework& framework = scheduler.FrameworkOf(pod);
  const PodFit& fit = framework.checker().FitOf(pod);
  const auto describe = [&](NodeId node) {
    return Judgement::NodeMisfit{node, MisfitBesideNominees(snapshot, fit, nominations, pod, node)};
  };
  const NodeSet& nodes = snapshot.nodes();
  for (std::size_t word = 0; word < nodes.word_count(); ++word) {
    const Word fitting = nominations.Keep(fit, pod, word, nodes.word(word));
    for (Word left = per_node ? nodes.word(word) : fitting; left != 0; left &= left - 1) {
      const auto node = FirstOf<NodeId>(word, left);
      if ((fitting & BitOf(node)) != 0) {
        judgement.fitting.push_back(node);
      } else {
        judgement.misfits.push_back(describe(node));
      }
    }
  }

  if (!judgement.fitting.empty()) {
    const auto totals = framework.ScoreNodes(pod, judgement.fitting, &judgement.scores);
    judgement.best = judgement.fitting[std::ranges::max_element(totals) - totals.begin()];
    return judgement;
  }
  judgement.message = MessageFor(snapshot, fit, nominations, pod);
  if (const NodeId nearest = NearestNode(snapshot, fit, pod))
    judgement.nearest_miss = describe(nearest);
  judgement.preemption = scheduler.ChooseVictims(pod, nominations);
  return judgement;
}

}  // namespace plimsoll
