#include <set>
#include <tuple>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/tables.h>
#include <plimsoll/formats/tables/cells.h>

namespace plimsoll {
namespace {

std::string SizeSentence(const results::Plan& plan) {
  const int before = plan.node_count_before();
  const int after = plan.node_count_after();
  const results::Plan::Cost& cost = plan.cost();
  const std::string money =
      MonthlyChangeText(cost.hourly_after() - cost.hourly_before(), cost.estimated());
  if (before != after) {
    return fmt::format("The cluster {} from {} to {} ({} a month).",
                       after > before ? "grows" : "shrinks", WithCommas(before),
                       Counted(after, "node"), money);
  }
  return fmt::format("The cluster stays at {}{}.", Counted(after, "node"),
                     money.ends_with("$0") ? "" : fmt::format(" ({} a month)", money));
}

std::string PeakSentence(const results::Plan& plan) {
  const bool stands_out =
      plan.peak_node_count() > std::max(plan.node_count_before(), plan.node_count_after());
  return stands_out ? fmt::format(" It peaks at {}.", WithCommas(plan.peak_node_count())) : "";
}

std::string PendingSentence(const results::Plan& plan) {
  if (plan.pending().empty()) return "No pod stays pending.";
  const std::string count = CountAndVerb(plan.pending_size(), "pod", "stays", "stay") + " pending";
  const auto caused =
      std::ranges::count_if(plan.pending(), &results::Plan::Pending::caused_by_change);
  if (!plan.has_changes() || caused == plan.pending_size()) return count + ".";
  return fmt::format("{}, {} because of the changes.", count,
                     caused == 0 ? "none" : WithCommas(caused));
}

std::string PlanHeadline(const results::Plan& plan) {
  std::string headline = plan.settled() ? "" : "This never settles. ";
  headline += SizeSentence(plan) + PeakSentence(plan) + " " + PendingSentence(plan);
  if (!plan.rejected().empty())
    headline +=
        fmt::format(" {} refused.", CountAndVerb(plan.rejected_size(), "object", "is", "are"));
  std::set<std::string> stuck;
  for (const results::Plan::Blocked& each : plan.blocked()) stuck.insert(each.node());
  if (!stuck.empty())
    headline += fmt::format(" {} cannot be drained.", Counted(std::ssize(stuck), "node"));
  return headline;
}

std::string BaselineSentence(const results::Plan& plan) {
  const results::Plan::Cost& cost = plan.cost();
  const bool drifts =
      plan.node_count_without_changes() != plan.node_count_before() ||
      MonthlyText(cost.hourly_without_changes(), false) != MonthlyText(cost.hourly_before(), false);
  if (!plan.has_changes() || !drifts) return "";
  return fmt::format(
      "Without the changes it would settle at {}, so they come to {} a month.",
      Counted(plan.node_count_without_changes(), "node"),
      MonthlyChangeText(cost.hourly_after() - cost.hourly_without_changes(), cost.estimated()));
}

Table PendingTable(const results::Plan& plan, bool caused) {
  Table table{{caused || !plan.has_changes() ? "PENDING" : "PENDING ANYWAY", ">PODS", "WHY"}};
  const auto key = [](const results::Plan::Pending& each) {
    return std::tuple(ShortOwner(each.workload(), each.pod()), each.why(), each.caused_by_change());
  };
  for (const auto& [first, count] : Gather(plan.pending(), key)) {
    if (first->caused_by_change() != caused) continue;
    table.rows.push_back(
        {ShortOwner(first->workload(), first->pod()), WithCommas(count), first->why()});
  }
  return table;
}

Table BlockedTable(const results::Plan& plan) {
  Table table{{"NOT DRAINED", ">PODS", "WHY"}};
  const auto key = [](const results::Plan::Blocked& each) {
    return std::pair(each.node(), each.reason());
  };
  for (const auto& [first, count] : Gather(plan.blocked(), key)) {
    table.rows.push_back({first->node(), WithCommas(count), first->reason()});
  }
  return table;
}

Table EvictionTable(const results::Plan& plan) {
  Table table{{"EVICTED", ">PODS", "CAUSE"}, {}, 8};
  const auto key = [](const results::Plan::Eviction& each) {
    return std::pair(ShortOwner(each.workload(), each.pod()),
                     each.cause() + (each.plugin().empty() ? "" : " by " + each.plugin()));
  };
  auto sets = Gather(plan.evictions(), key);
  std::ranges::stable_partition(sets, [](const auto& set) { return set.first->lost(); });
  for (const auto& [first, count] : sets) {
    table.rows.push_back(
        {key(*first).first, WithCommas(count),
         key(*first).second + (first->lost() ? "; lost, since it has no controller" : "")});
  }
  return table;
}

}  // namespace

void Render(const results::Plan& plan, Page& page) {
  page.Headline(PlanHeadline(plan));
  page.List("", plan.cycle());
  page.Add(ResizeTable(plan.node_groups()));
  page.Paragraph(BaselineSentence(plan));
  page.Add(RejectedTable(plan.rejected()));
  page.Add(BlockedTable(plan));
  page.Add(PendingTable(plan, true));
  page.List("", plan.stalled());
  page.Add(PendingTable(plan, false));
  page.Add(EvictionTable(plan));
  for (const results::Plan::Fix& fix : plan.fixes()) {
    page.Paragraph(fmt::format(
        "To place {}: {} ({} a month)",
        fix.pods_placed() == plan.pending_size() ? "them" : Counted(fix.pods_placed(), "more pod"),
        fmt::join(fix.flags(), " "),
        MonthlyChangeText(fix.hourly_cost_change(), plan.cost().estimated())));
  }
}

}  // namespace plimsoll
