#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/predicates/filter_status_text.h>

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

FilterStatus StatusBesideNominees(Snapshot& snapshot, const PodFit& fit,
                                  const Nominations& nominations, PodId pod, NodeId node) {
  {
    const Snapshot::Trial trial(snapshot);
    nominations.AddNominees(pod, node);
    if (FilterStatus status = FilterStatusOn(snapshot, fit, pod, node); !status.empty())
      return status;
  }
  return FilterStatusOn(snapshot, fit, pod, node);
}

}  // namespace

std::optional<Judgement::NodeStatus> NearestMiss(Snapshot& snapshot, const PodFit& fit,
                                                 const Nominations& nominations, PodId pod) {
  if (!fit.rejection().empty()) return {{NodeId(), FilterStatusOn(snapshot, fit, pod, NodeId())}};
  const NodeId nearest = NearestNode(snapshot, fit, pod, snapshot.nodes());
  if (!nearest) return std::nullopt;
  FilterStatus status = StatusBesideNominees(snapshot, fit, nominations, pod, nearest);
  if (status.empty()) return std::nullopt;
  return {{nearest, std::move(status)}};
}

GangJudgement JudgeGang(Snapshot& snapshot, Scheduler& scheduler, const Nominations& nominations,
                        const Gang& gang) {
  GangJudgement judgement{gang.name, gang.minimum, static_cast<int>(gang.placed.size()),
                          gang.why_not_tried};
  if (!gang.why_not_tried.empty()) return judgement;
  std::string next;
  const Snapshot::FullTrial trial(snapshot);
  const GangAttempt attempt = scheduler.TryGang(gang, nominations, [&](PodId pod) {
    if (!next.empty()) return NodeId();
    const PodFit& fit = scheduler.FrameworkOf(pod).checker().FitOf(pod);
    std::string why = WhyNoVerdict(snapshot, fit, pod);
    if (const auto miss =
            why.empty() ? NearestMiss(snapshot, fit, nominations, pod) : std::nullopt) {
      why = FilterStatusText(snapshot, miss->node, miss->status);
    }
    next = fmt::format("; the next, {}, {}", snapshot.cluster().NameOf(pod),
                       why.empty() ? "has no node" : why);
    return NodeId();
  });
  judgement.fitting_count += static_cast<int>(attempt.places.size());
  if (attempt.has_minimum) return judgement;
  judgement.why =
      fmt::format("starts only with {}{}, and {} {}{}", Counted(gang.minimum, "pod"),
                  judgement.fitting_count >= gang.minimum ? " and each task's minimum" : "",
                  judgement.fitting_count, judgement.fitting_count == 1 ? "fits" : "fit", next);
  return judgement;
}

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
    return Judgement::NodeStatus{node, StatusBesideNominees(snapshot, fit, nominations, pod, node)};
  };
  const NodeSet& nodes = snapshot.nodes();
  judgement.message = fit.IsKeptOutOfQueue() ? fit.rejection() : fit.ErrorAmong(pod, nodes);
  if (!judgement.message.empty()) return judgement;
  for (std::size_t word = 0; word < nodes.word_count(); ++word) {
    const Word fitting = nominations.Keep(fit, pod, word, nodes.word(word));
    for (Word left = per_node ? nodes.word(word) : fitting; left != 0; left &= left - 1) {
      const auto node = FirstOf<NodeId>(word, left);
      if ((fitting & BitOf(node)) != 0) {
        judgement.fitting.push_back(node);
      } else {
        judgement.statuses.push_back(describe(node));
      }
    }
  }

  if (!judgement.fitting.empty()) {
    const auto totals = framework.ScoreNodes(pod, judgement.fitting, &judgement.scores);
    judgement.best = judgement.fitting[std::ranges::max_element(totals) - totals.begin()];
    return judgement;
  }
  judgement.message = MessageFor(snapshot, fit, nominations, pod);
  judgement.nearest_miss = NearestMiss(snapshot, fit, nominations, pod);
  judgement.preemption = scheduler.ChooseVictims(pod, nominations);
  return judgement;
}

std::string WhyNoVerdict(const Snapshot& snapshot, const PodFit& fit, PodId pod) {
  if (fit.IsKeptOutOfQueue()) return fit.explain_rejection()(pod, NodeId()).need;
  const std::string error = fit.ErrorAmong(pod, snapshot.nodes());
  return error.empty() ? "" : "fails with an error: " + error;
}

}  // namespace plimsoll
