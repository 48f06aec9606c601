#include <tuple>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

std::string ScaleUpHeadline(const results::ExplainScaleUp& explanation) {
  int added = 0;
  double hourly = 0;
  bool estimated = false;
  for (const results::Resize& each : explanation.increases()) {
    added += each.to() - each.from();
    hourly += each.hourly_cost_change();
    estimated |= each.cost_estimated();
  }
  std::string headline = "The autoscaler adds no node.";
  if (added > 0) {
    // The last of several loops is the one that asks for nothing.
    const int loops = explanation.loop_count() - 1;
    headline = fmt::format("The autoscaler adds {} in {} ({} a month).", Counted(added, "node"),
                           loops > 1 ? Counted(loops, "loop") : "its next loop",
                           MonthlyChangeText(hourly, estimated));
  } else if (!explanation.stages().empty() && explanation.stages().rbegin()->pod_count() == 0) {
    headline = "The autoscaler adds no node, because no pod needs one.";
  }
  if (explanation.remain_unschedulable_size() > 0) {
    headline += fmt::format(" No group can help {}.",
                            Counted(explanation.remain_unschedulable_size(), "pod"));
  }
  return explanation.remark().empty() ? headline : headline + " " + explanation.remark();
}

std::string_view MeaningOfStage(std::string_view processor) {
  if (processor == "FilterOutExpendable") return "are expendable, or have preempted others";
  if (processor == "CurrentlyDrainedNodes") return "are on nodes that are being drained";
  if (processor == "FilterOutSchedulable") return "fit existing or booting nodes";
  return processor == "FilterOutDaemonSet" ? "belong to DaemonSets" : "";
}

Table StageTable(const results::ExplainScaleUp& explanation) {
  Table table{{"POD LIST", ">PODS", ""}};
  int count = explanation.unschedulable_count();
  for (const results::ExplainScaleUp::Stage& stage : explanation.stages()) {
    const int change = stage.pod_count() - std::exchange(count, stage.pod_count());
    if (change == 0) continue;
    table.rows.push_back({stage.processor(), (change > 0 ? "+" : "") + WithCommas(change),
                          std::string(MeaningOfStage(stage.processor()))});
  }
  if (table.rows.empty()) return table;
  table.rows.insert(table.rows.begin(),
                    {"unschedulable", WithCommas(explanation.unschedulable_count()), ""});
  table.rows.push_back({"left", WithCommas(count), "need a new node"});
  return table;
}

Table VerdictTable(const results::ExplainScaleUp& explanation) {
  Table table{
      {explanation.loop_count() > 2 ? "FIRST LOOP" : "OPTION", ">NODES", ">PODS", "VERDICT"},
      {},
      25};
  std::vector<const results::ExplainScaleUp::Verdict*> verdicts;
  for (const auto& verdict : explanation.node_groups()) verdicts.push_back(&verdict);
  std::ranges::stable_partition(verdicts, &results::ExplainScaleUp::Verdict::chosen);
  for (const auto* verdict : verdicts) {
    const auto option = std::ranges::find(explanation.options(), verdict->node_group(),
                                          &results::ExplainScaleUp::Option::node_group);
    const bool has_option = option != explanation.options().end();
    const bool tells_balancing = has_option && !verdict->balancing().empty();
    table.rows.push_back(
        {verdict->node_group(), has_option ? WithCommas(option->node_count()) : "-",
         has_option ? WithCommas(option->pod_count()) : "-",
         verdict->reason() + (tells_balancing ? "; " + verdict->balancing() : "")});
  }
  return table;
}

Table ClaimTable(const results::ExplainScaleUp& explanation) {
  Table table{{"NODEPOOL", ">CLAIMS", ">PODS EACH", "LAUNCHES", ">$/MONTH EACH", "CHOSEN FROM"}};
  const auto key = [](const results::NodeClaim& each) {
    const results::NodeClaim::Launch& launch = each.launch();
    const std::string text = each.has_launch() ? fmt::format("{} {} in {}", launch.capacity_type(),
                                                             launch.instance_type(), launch.zone())
                                               : "nothing";
    return std::tuple(each.node_pool(), each.pod_count(), text, each.instance_types_size());
  };
  for (const auto& [first, count] : Gather(explanation.node_claims(), key)) {
    table.rows.push_back(
        {first->node_pool(), WithCommas(count), WithCommas(first->pod_count()),
         std::get<2>(key(*first)),
         MonthlyText(first->launch().hourly_price(), first->launch().price_estimated()),
         Counted(first->instance_types_size(), "type")});
  }
  return table;
}

Table UnschedulableTable(const results::ExplainScaleUp& explanation) {
  Table table{{"NO GROUP HELPS", ">PODS", "WHY"}};
  const auto key = [](const results::ExplainScaleUp::Unschedulable& each) {
    return std::pair(ShortOwner(each.workload(), each.pod()), each.why());
  };
  for (const auto& [first, count] : Gather(explanation.remain_unschedulable(), key)) {
    table.rows.push_back({key(*first).first, WithCommas(count), first->why()});
  }
  return table;
}

}  // namespace

void Render(const results::ExplainScaleUp& explanation, Page& page) {
  page.Headline(ScaleUpHeadline(explanation));
  page.Add(ResizeTable(explanation.increases()));
  page.Add(ClaimTable(explanation));
  page.Add(StageTable(explanation));
  if (!explanation.stages().empty() && explanation.stages().rbegin()->pod_count() > 0) {
    page.Add(VerdictTable(explanation));
  }
  page.Add(UnschedulableTable(explanation));
}

}  // namespace plimsoll
