#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/context.h>
#include <plimsoll/analysis/pending_pods.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/devices/device_use.h>
#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/engine/simulation/changes/targets.h>
#include <plimsoll/predicates/filter_status_text.h>
#include <plimsoll/proto/results.pb.h>

namespace plimsoll {
namespace {

using PodExplanation = results::ExplainPods::Pod;

void AddNodeRows(Snapshot& snapshot, PodId pod, const Judgement& judgement, PodExplanation& out) {
  const Cluster& cluster = snapshot.cluster();
  std::map<NodeId, results::ExplainPods::Node> rows;
  for (std::size_t i = 0; i < judgement.fitting.size(); ++i) {
    results::ExplainPods::Node& row = rows[judgement.fitting[i]];
    row.set_fits(true);
    for (const AssignedDevice& each : DevicesOfPodOn(snapshot, pod, judgement.fitting[i])) {
      results::ExplainPods::Device& device = *row.add_devices();
      device.set_claim(each.claim);
      device.set_request(each.request);
      device.set_driver(each.driver);
      device.set_pool(each.pool);
      device.set_device(each.device);
    }
    for (const auto& [plugin, scores] : judgement.scores) {
      (*row.mutable_scores())[plugin] = static_cast<double>(scores[i]);
      row.set_score(row.score() + static_cast<double>(scores[i]));
    }
  }
  for (const auto& [node, status] : judgement.statuses) {
    rows[node].set_plugin(status.plugin);
    rows[node].mutable_reasons()->Assign(status.reasons.begin(), status.reasons.end());
    rows[node].set_why(FilterStatusText(cluster.dictionary, status, "this node", "in use"));
  }
  for (auto& [node, row] : rows) {
    row.set_node(cluster.NameOf(node));
    *out.add_nodes() = std::move(row);
  }
}

PodExplanation ExplainPending(AnalysisContext& context, const Nominations& nominations, PodId pod,
                              bool per_node) {
  const Cluster& cluster = context.snapshot().cluster();
  const Judgement judgement =
      Judge(context.snapshot(), context.scheduler(), nominations, pod, per_node);
  PodExplanation out;
  out.set_workload(WorkloadNameOf(cluster, context.snapshot().cohort(pod)));
  out.set_message(judgement.message);
  out.set_fitting_node_count(static_cast<int>(judgement.fitting.size()));
  if (judgement.best) out.set_best_node(cluster.NameOf(judgement.best));
  if (const auto& miss = judgement.nearest_miss) {
    out.set_nearest_miss(FilterStatusText(context.snapshot(), miss->node, miss->status));
  }
  results::ExplainPods::Preemption& preemption = *out.mutable_preemption();
  if (judgement.preemption) {
    preemption.set_node(cluster.NameOf(judgement.preemption->node));
    for (const PodId victim : judgement.preemption->victims)
      preemption.add_victims(cluster.NameOf(victim));
    std::ranges::sort(*preemption.mutable_victims());
  }
  if (per_node) AddNodeRows(context.snapshot(), pod, judgement, out);
  return out;
}

std::string StateText(const Cluster& cluster, const Pod& pod) {
  if (pod.state == Pod::State::kFinished) return "has finished";
  return fmt::format("is on {}",
                     cluster.dictionary[pod.node ? cluster.nodes[pod.node].name : pod.node_name]);
}

}  // namespace

results::ExplainPods ExplainPods(AnalysisContext& context, const PodsQuestion& question) {
  context.MakeChanges();
  // Building the scheduler reports an invalid configuration, even if no pod is pending.
  context.scheduler();
  Snapshot& snapshot = context.snapshot();

  PodList asked = question.pods.empty() ? snapshot.pending_pods().ToVector() : PodList();
  IdSet<PodId> named;
  for (const std::string& name : question.pods) {
    for (const PodId pod : FindPods(snapshot, name, context.default_namespace())) {
      if (!named.Contains(pod)) asked.push_back(pod);
      named.Insert(pod);
    }
  }
  PodList pending = asked;
  std::erase_if(pending, [&](PodId pod) { return !snapshot.pending_pods().Contains(pod); });

  const Representatives distinct(snapshot, pending);
  const std::vector<ScaleUpInfo> infos =
      ScaleUpInfosOf(context.plane(), context.present(), distinct.pods);
  const Nominations nominations(snapshot);
  const auto gangs = JudgeGangsOf(context.plane(), distinct.pods);
  std::vector<PodExplanation> explanations;
  for (std::size_t i = 0; i < distinct.pods.size(); ++i) {
    explanations.push_back(
        ExplainPending(context, nominations, distinct.pods[i], question.per_node));
    if (explanations.back().fitting_node_count() == 0)
      explanations.back().set_scale_up(ScaleUpText(snapshot, infos[i]));
    if (const std::optional<GangJudgement>& gang = gangs[i]) {
      results::ExplainPods::Gang& row = *explanations.back().mutable_gang();
      row.set_pod_group(gang->name);
      row.set_minimum(gang->minimum);
      row.set_fitting_pod_count(gang->fitting_count);
      row.set_why(gang->why);
    }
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
  return result;
}

}  // namespace plimsoll
