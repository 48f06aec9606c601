#include <fmt/core.h>

#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {
namespace {

// Writes a LoopReport into the result.
class LoopNarrator {
 public:
  LoopNarrator(const Snapshot& snapshot, const LoopReport& report, bool names_pods,
               results::ExplainScaleUp& result)
      : snapshot_(snapshot), report_(report), names_pods_(names_pods), result_(result) {}

  void Tell() {
    result_.set_unschedulable_count(report_.unschedulable_count);
    result_.set_remark(Remark());
    for (const auto& [processor, pods] : report_.stages) {
      results::ExplainScaleUp::Stage& stage = *result_.add_stages();
      stage.set_processor(processor);
      ListPods(pods, stage);
    }
    for (const NodeGroupId group : report_.groups.ids()) TellOf(group, report_.groups[group]);
    for (const LoopReport::Stranded& stranded : report_.stranded) TellOf(stranded);
  }

 private:
  void ListPods(const PodList& pods, auto& holder) {
    holder.set_pod_count(static_cast<int>(pods.size()));
    if (!names_pods_) return;
    holder.mutable_pods()->Reserve(holder.pod_count());
    for (const PodId pod : pods) {
      std::string& name = names_.Reach(pod);  // A pod is in most of the lists.
      if (name.empty()) name = snapshot_.cluster().NameOf(pod);
      holder.add_pods(name);
    }
  }

  std::string Remark() const {
    using enum LoopReport::Outcome;
    if (report_.outcome == kClusterUnhealthy)
      return "So many nodes are unready that the autoscaler does nothing.";
    std::string remark;
    if (report_.outcome == kMaxNodesTotal) remark = "The cluster is at --max-nodes-total. ";
    if (report_.outcome == kPodsTooNew)
      remark = "The pods are so new that it waits for the next loop. ";
    if (!report_.too_young.empty()) {
      remark += fmt::format("It leaves out {} younger than the scale-up delay. ",
                            Counted(std::ssize(report_.too_young), "pod"));
    }
    if (!report_.capped_by.empty())
      remark += fmt::format("The increase is cut by {}. ", report_.capped_by);
    if (report_.for_min_size) remark += "The increase is to reach minimum sizes.";
    return std::string(Trim(remark));
  }

  std::string VerdictOn(const NodeGroup& group, const GroupReport& report) const {
    using enum LoopReport::Outcome;
    if (report.obstacle) return ObstacleText(group, report.obstacle);
    if (report_.outcome != kChose && report_.outcome != kNoOption) return "was not considered";
    if (report.candidate_count == 0) return "none of the pods fits a new node";
    if (report.node_count == 0) return "the limits on nodes leave room for none";
    if (report.decided_by.empty()) return "chosen: the only option";
    return fmt::format("{} {}: {}", report.chosen ? "chosen by" : "lost on", report.decided_by,
                       report.measure);
  }

  void TellOf(NodeGroupId id, const GroupReport& report) {
    const NodeGroup& group = snapshot_.group(id);
    if (group.deleted) return;
    results::ExplainScaleUp::Verdict& verdict = *result_.add_node_groups();
    verdict.set_node_group(group.name);
    verdict.set_chosen(report.chosen);
    verdict.set_reason(VerdictOn(group, report));
    verdict.set_template_node(std::string(snapshot_.dictionary()[report.template_member]));
    if (report.balanced) verdict.set_balancing("similar, so it shares the increase");
    if (!report.dissimilarity.empty())
      verdict.set_balancing("not similar: " + report.dissimilarity);
    if (report.node_count == 0) return;

    results::ExplainScaleUp::Option& option = *result_.add_options();
    option.set_node_group(group.name);
    option.set_node_count(report.node_count);
    ListPods(report.pods, option);
  }

  void TellOf(const LoopReport::Stranded& stranded) {
    results::ExplainScaleUp::Unschedulable row;
    row.set_workload(WorkloadNameOf(snapshot_.cluster(), snapshot_.cohort(stranded.pods.front())));
    row.set_why(BestProspectText(snapshot_, stranded.prospects));
    for (std::string& text : ProspectTexts(snapshot_, stranded.prospects))
      row.add_reasons(std::move(text));
    for (const PodId pod : stranded.pods) {
      row.set_pod(snapshot_.cluster().NameOf(pod));
      *result_.add_remain_unschedulable() = row;
    }
  }

  const Snapshot& snapshot_;
  const LoopReport& report_;
  bool names_pods_;
  IdVector<PodId, std::string> names_;
  results::ExplainScaleUp& result_;
};

}  // namespace

Answer<results::ExplainScaleUp> ExplainScaleUp(Cluster cluster, const Request& request,
                                               const ScaleUpQuestion& question) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  // The autoscaler looks only at pods that the scheduler has tried.
  if (study.MakeChanges()) study.planner().SettlePods();
  const Snapshot& snapshot = study.snapshot();
  const IdVector<NodeGroupId, NodeGroup> before = snapshot.cluster().groups;

  results::ExplainScaleUp result;
  LoopReport report;
  bool grew = !study.autoscaler().RunOnce(study.now(), &report).empty();
  LoopNarrator(snapshot, report, question.names_pods, result).Tell();
  int loops = 1;
  for (; grew && question.until_stable; ++loops)
    grew = !study.autoscaler().RunOnce(study.now()).empty();
  result.set_loop_count(loops);

  for (const NodeGroupId id : snapshot.groups()) {
    const int added = snapshot.group(id).size - before[id].size;
    if (added == 0) continue;
    Price price = study.PriceOfNewNode(id);
    price.hourly *= added;
    *result.add_increases() = ResizeOf(snapshot.group(id), before[id].size, price);
  }
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
