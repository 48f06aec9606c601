#include <fmt/core.h>

#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {
namespace {

using PodExplanation = results::ExplainPods::Pod;

void AddNodeRows(const Cluster& cluster, const Judgement& judgement, PodExplanation& out) {
  std::map<NodeId, results::ExplainPods::Node> rows;
  for (std::size_t i = 0; i < judgement.fitting.size(); ++i) {
    results::ExplainPods::Node& row = rows[judgement.fitting[i]];
    row.set_fits(true);
    for (const auto& [plugin, scores] : judgement.scores) {
      (*row.mutable_scores())[plugin] = static_cast<double>(scores[i]);
      row.set_score(row.score() + static_cast<double>(scores[i]));
    }
  }
  for (const auto& [node, misfit] : judgement.misfits) {
    rows[node].set_plugin(misfit.plugin);
    rows[node].mutable_reasons()->Assign(misfit.reasons.begin(), misfit.reasons.end());
  }
  for (auto& [node, row] : rows) {
    row.set_node(cluster.NameOf(node));
    *out.add_nodes() = std::move(row);
  }
}

PodExplanation ExplainPending(Study& study, const Nominations& nominations, PodId pod,
                              bool per_node) {
  const Cluster& cluster = study.snapshot().cluster();
  const Judgement judgement =
      Judge(study.snapshot(), study.scheduler(), nominations, pod, per_node);
  PodExplanation out;
  out.set_workload(WorkloadNameOf(cluster, study.snapshot().cohort(pod)));
  out.set_message(judgement.message);
  out.set_fitting_node_count(static_cast<int>(judgement.fitting.size()));
  if (judgement.best) out.set_best_node(cluster.NameOf(judgement.best));
  if (const auto& miss = judgement.nearest_miss) {
    out.set_nearest_miss(MisfitOnNodeText(study.snapshot(), miss->node, miss->misfit));
  }
  results::ExplainPods::Preemption& preemption = *out.mutable_preemption();
  if (judgement.preemption) {
    preemption.set_node(cluster.NameOf(judgement.preemption->node));
    for (const PodId victim : judgement.preemption->victims)
      preemption.add_victims(cluster.NameOf(victim));
    std::ranges::sort(*preemption.mutable_victims());
  }
  if (per_node) AddNodeRows(cluster, judgement, out);
  return out;
}

std::string StateText(const Cluster& cluster, const Pod& pod) {
  if (pod.state == Pod::State::kFinished) return "has finished";
  return fmt::format("is on {}",
                     cluster.dictionary[pod.node ? cluster.nodes[pod.node].name : pod.node_name]);
}

}  // namespace

Answer<results::ExplainPods> ExplainPods(Cluster cluster, const Request& request,
                                         const PodsQuestion& question) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  study.MakeChanges();
  study.scheduler();  // A configuration that it would refuse is an error even with no pod to judge.
  Snapshot& snapshot = study.snapshot();

  PodList asked = question.pods.empty() ? snapshot.pending_pods().ToVector() : PodList();
  for (const std::string& name : question.pods) {
    asked.push_back(FindPod(snapshot, name, request.reading.default_namespace));
  }
  PodList pending = asked;
  std::erase_if(pending, [&](PodId pod) { return !snapshot.pending_pods().Contains(pod); });

  const Representatives distinct(snapshot, pending);
  const std::vector<std::string> outlook = study.ScaleUpOutlook(distinct.pods, study.now());
  const Nominations nominations(snapshot);
  std::vector<PodExplanation> explanations;
  for (std::size_t i = 0; i < distinct.pods.size(); ++i) {
    explanations.push_back(ExplainPending(study, nominations, distinct.pods[i], question.per_node));
    if (explanations.back().fitting_node_count() == 0) explanations.back().set_scale_up(outlook[i]);
  }

  results::ExplainPods result;
  auto place = distinct.place_of.begin();
  for (const PodId pod : asked) {
    PodExplanation& out = *result.add_pods();
    if (snapshot.pending_pods().Contains(pod)) {
      out = explanations[*place++];
    } else {
      out.mutable_preemption();
      out.set_state(StateText(snapshot.cluster(), snapshot.pod(pod)));
    }
    out.set_pod(snapshot.cluster().NameOf(pod));
  }
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
