#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>
#include <plimsoll/report/tables/upgrades.h>

namespace plimsoll {
namespace {

std::string SizeSentence(const results::Plan& plan) {
  const int before = plan.node_count_before();
  const int after = plan.node_count_after();
  const results::Plan::Cost& cost = plan.cost();
  const std::string money =
      MonthlyChangeText(cost.hourly_after() - cost.hourly_before(), cost.estimated());
  // With changes, the headline's one sum of money is their effect.
  const bool is_priced = !plan.has_changes() && (before != after || !money.ends_with("$0"));
  const std::string price = is_priced ? fmt::format(" ({} a month)", money) : "";
  if (before == after)
    return fmt::format("The cluster stays at {}{}.", Counted(after, "node"), price);
  return fmt::format("The cluster {} from {} to {}{}.", after > before ? "grows" : "shrinks",
                     WithCommas(before), Counted(after, "node"), price);
}

std::string EffectSentence(const results::Plan::Effect& effect) {
  const std::string change = MonthlyChangeText(effect.hourly_cost(), effect.estimated());
  if (change.ends_with("$0")) return "The changes cost $0 a month. ";
  if (effect.hourly_cost() > 0) return fmt::format("The changes cost {} a month. ", change);
  return fmt::format("The changes save {} a month. ",
                     MonthlyText(-effect.hourly_cost(), effect.estimated()));
}

std::string ChanceSentences(const results::Plan::Effect& effect) {
  const auto text = [&](double hourly) {
    const std::string change = MonthlyChangeText(hourly, effect.estimated());
    return change.ends_with("$0") ? "$0" : change;
  };
  const std::string low = text(effect.hourly_cost_low());
  const std::string high = text(effect.hourly_cost_high());
  if (low == high) return "";
  std::string range =
      fmt::format("Depending on random tie-breaks, the bill changes by {} to {} a month ({}).", low,
                  high, Counted(effect.seed_count(), "seed"));
  if (effect.basis() == "unchanged")
    return "They alter no request, replica count or constraint. " + range;
  if (effect.basis() == "runs") return range;
  return range + (effect.workloads().empty() ? " Any effect is too small to tell from chance."
                                             : " That range hides the effect, so the first figure "
                                               "is the price of the changed requests.");
}

Table ChangedWorkloadTable(const results::Plan::Effect& effect) {
  Table table{{"CHANGED WORKLOAD", "RUNNING", ">$/MONTH BEFORE", ">AFTER", ">CHANGE"}, {}, 10};
  for (const results::Plan::Effect::Workload& each : effect.workloads()) {
    const double before = each.hourly_cost_before();
    const double after = each.hourly_cost_after();
    table.rows.push_back(
        {ShortOwner(each.workload(), ""), FromTo(each.pod_count_before(), each.pod_count_after()),
         MonthlyText(before, effect.estimated()), MonthlyText(after, effect.estimated()),
         MonthlyChangeText(after - before, effect.estimated())});
  }
  return table;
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
  if (plan.has_changes()) headline += EffectSentence(plan.effect());
  headline += SizeSentence(plan) + PeakSentence(plan) + UpgradeSentence(plan.upgrades()) + " " +
              PendingSentence(plan);
  if (!plan.rejected().empty())
    headline +=
        fmt::format(" {} refused.", CountAndVerb(plan.rejected_size(), "object", "is", "are"));
  std::set<std::string> stuck;
  for (const results::Plan::Blocked& each : plan.blocked()) stuck.insert(each.node());
  if (!stuck.empty())
    headline += fmt::format(" {} cannot be drained.", Counted(std::ssize(stuck), "node"));
  if (!plan.skewed().empty()) {
    headline +=
        fmt::format(" {} skewed.", CountAndVerb(plan.skewed_size(), "rollout", "ends", "end"));
  }
  return headline;
}

std::string BaselineSentence(const results::Plan& plan) {
  const results::Plan::Cost& cost = plan.cost();
  const bool drifts =
      plan.node_count_without_changes() != plan.node_count_before() ||
      MonthlyText(cost.hourly_without_changes(), false) != MonthlyText(cost.hourly_before(), false);
  if (!plan.has_changes() || !drifts) return "";
  return fmt::format(
      "Without the changes it would settle at {} ({} a month).",
      Counted(plan.node_count_without_changes(), "node"),
      MonthlyChangeText(cost.hourly_without_changes() - cost.hourly_before(), cost.estimated()));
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

Table DriftTable(const results::Plan& plan) {
  Table table{{"DRIFTED", ">NODES", "REASON", "OUTCOME"}, {}, 8};
  const auto key = [](const results::Plan::Drift& each) {
    return std::tuple(each.node_group(), each.reason(), each.replaced(), GistOf(each.why_not()));
  };
  for (const auto& [first, count] : Gather(plan.drifted(), key)) {
    const std::string why = count == 1 ? first->why_not() : GistOf(first->why_not());
    table.rows.push_back(
        {first->node_group(), WithCommas(count), first->reason(),
         first->replaced() ? "replaced" : "kept" + (why.empty() ? "" : ": " + why)});
  }
  return table;
}

Table SkewTable(const results::Plan& plan) {
  constexpr int kMostCountsShown = 8;
  Table table{{"SKEWED", "HOW ITS ROLLOUT ENDS"}, {}, 5};
  for (const results::Plan::Skew& each : plan.skewed()) {
    const auto& counts = each.pod_counts();
    table.rows.push_back(
        {ShortOwner(each.workload(), ""),
         fmt::format(
             "{} pods over {}, against its maxSkew of {}{}",
             counts.size() <= kMostCountsShown
                 ? fmt::to_string(fmt::join(counts, "/"))
                 : fmt::format("{} to {}", *counts.rbegin(), counts[0]),
             each.topology_key(), each.max_skew(),
             each.fix().empty() ? "" : "; " + each.fix() + " in the constraint prevents it")});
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
         key(*first).second + (first->lost() ? "; lost, since no controller brings it back" : "")});
  }
  return table;
}

}  // namespace

void Render(const results::Plan& plan, Page& page) {
  page.Headline(PlanHeadline(plan));
  page.ShortList(plan.cycle());
  page.Paragraph(ChanceSentences(plan.effect()));
  page.Add(ChangedWorkloadTable(plan.effect()));
  page.Add(ResizeTable(plan.node_groups()));
  page.Paragraph(BaselineSentence(plan));
  AddUpgrades(plan.upgrades(), /*has_clock=*/false, page);
  page.Add(RejectedTable(plan.rejected()));
  page.Add(DriftTable(plan));
  page.Add(BlockedTable(plan));
  page.Add(PendingTable(plan, true));
  page.ShortList(plan.stalled());
  page.Add(SkewTable(plan));
  page.Add(PendingTable(plan, false));
  page.Add(EvictionTable(plan));
  for (const results::Plan::Fix& fix : plan.fixes()) {
    page.Paragraph(fmt::format(
        "To place {}: {} ({} a month)",
        fix.pods_placed() == plan.pending_size() ? "them" : Counted(fix.pods_placed(), "more pod"),
        fmt::join(fix.flags(), " "),
        MonthlyChangeText(fix.hourly_cost_change(), plan.cost().estimated())));
    page.List("In the cluster: ", fix.commands());
  }
}

}  // namespace plimsoll
