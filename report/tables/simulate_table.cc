#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>
#include <plimsoll/report/tables/upgrades.h>

namespace plimsoll {
namespace {

std::string WaitSentence(const results::Summary& summary) {
  const std::string started = Counted(std::llround(summary.pods_started()), "pod") +
                              (summary.pods_started() == 1 ? " starts" : " start");
  if (summary.pods_started() == 0) return "No pod starts.";
  if (summary.pending_seconds_max() == 0) return started + ", and none waits.";
  return fmt::format("{}. Half wait at most {} for a node, and 99% at most {}.", started,
                     SpanText(summary.pending_seconds_p50()),
                     SpanText(summary.pending_seconds_p99()));
}

std::string RunHeadline(const results::Simulate& run) {
  const results::Summary& summary = run.summary();
  std::string headline = fmt::format(
      "Over {} the cluster costs {} and peaks at {}. {}", SpanText(summary.duration_seconds()),
      DollarsText(summary.total_cost(), summary.cost_estimated()),
      Counted(summary.peak_node_count(), "node"), WaitSentence(summary));
  // Names the workload that is short of pods for longest, which is the first. One without a load is
  // skipped, since for it that time only repeats its pods' waits.
  for (const results::Simulate::Workload& each : run.workloads()) {
    if (!each.has_elasticity() || each.under_provisioned_seconds() == 0) continue;
    headline +=
        fmt::format(" {} has too few pods for its load for {}.", ShortOwner(each.workload(), ""),
                    SpanText(each.under_provisioned_seconds()));
    break;
  }
  if (const int pending = summary.pending_count() - summary.unrunnable_count(); pending > 0)
    headline += fmt::format(" {} pending at the end.", CountAndVerb(pending, "pod", "is", "are"));
  if (summary.unrunnable_count() > 0) {
    headline += fmt::format(" {} could never run, and {} left out of the waits.",
                            Counted(summary.unrunnable_count(), "pod"),
                            summary.unrunnable_count() == 1 ? "is" : "are");
  }
  return headline;
}

void AddRecorded(const results::Simulate& run, Page& page) {
  if (!run.has_recorded()) return;
  const results::Simulate::Recorded& each = run.recorded();
  const auto dollars = [&](double value) {
    return DollarsText(value, run.summary().cost_estimated());
  };
  const auto error = [](double fraction) { return fmt::format("{:+.1f}%", 100 * fraction); };
  page.Add({{"OVER THE RECORDED " + SpanText(each.seconds()), ">REAL", ">SIMULATED", ">ERROR"},
            {{"cost", dollars(each.total_cost()), dollars(each.simulated_total_cost()),
              error(each.cost_error())},
             {"node-hours", fmt::format("{:.1f}", each.node_hours()),
              fmt::format("{:.1f}", each.simulated_node_hours()), error(each.node_hours_error())},
             {"peak nodes", WithCommas(each.peak_node_count()),
              WithCommas(each.simulated_peak_node_count()),
              fmt::format("{:+}", each.simulated_peak_node_count() - each.peak_node_count())}}});
  page.Paragraph(
      fmt::format("On average the two node counts differ by {:.1f}. If this run has the cluster's "
                  "real settings, trust a what-if on this recording only where it changes the cost "
                  "by more than {:.1f}%.",
                  each.mean_node_count_error(), 100 * std::abs(each.cost_error())));
}

std::string GroupRemark(const results::Simulate::NodeGroup& group) {
  std::vector<std::string> remarks;
  if (group.seconds_at_maximum() > 0)
    remarks.push_back(SpanText(group.seconds_at_maximum()) + " at its maximum");
  if (group.back_off_count() > 0) remarks.push_back(Counted(group.back_off_count(), "back-off"));
  if (group.interruption_count() > 0)
    remarks.push_back(Counted(group.interruption_count(), "interruption"));
  return fmt::to_string(fmt::join(remarks, ", "));
}

Table RunGroupTable(const results::Simulate& run) {
  Table table{{"NODE GROUP", "NODES", ">PEAK", ">MAX", ">NODE-HOURS", ">COST", ""}};
  for (const results::Simulate::NodeGroup& group : run.node_groups()) {
    if (group.peak_node_count() == 0 && group.back_off_count() == 0) continue;

    table.rows.push_back({group.node_group().empty() ? "(none)" : group.node_group(),
                          FromTo(group.from(), group.to()), WithCommas(group.peak_node_count()),
                          group.node_group().empty() ? "?" : MaxSizeText(group),
                          fmt::format("{:.1f}", group.node_hours()),
                          DollarsText(group.total_cost(), run.summary().cost_estimated()),
                          GroupRemark(group)});
  }
  return table;
}

// Returns at least one line, which may be empty.
std::vector<std::string> WorkloadRemarks(const results::Simulate::Workload& workload) {
  constexpr int kMostReasonsShown = 3;
  if (workload.placeholder()) return {"placeholder, left out of the totals"};
  std::vector<std::string> lines;
  // If none of them could run, they have a table of their own.
  int left = workload.pending_count() > workload.unrunnable_count() ? workload.pending_count() : 0;
  for (const results::Simulate::PendingReason& each : workload.pending_reasons()) {
    if (left == 0 || std::ssize(lines) == kMostReasonsShown) break;
    lines.push_back(fmt::format("{} pending: {}", WithCommas(each.pod_count()), each.why()));
    left -= each.pod_count();
  }
  if (left > 0) lines.push_back(fmt::format("{} pending for other reasons", WithCommas(left)));
  if (!lines.empty()) return lines;
  return {workload.seconds_at_maximum() > 0
              ? SpanText(workload.seconds_at_maximum()) + " at maxReplicas"
              : ""};
}

std::string RunWorkloadName(const results::Simulate::Workload& workload) {
  return workload.workload() == "Pod" ? "(no owner)" : ShortOwner(workload.workload(), "");
}

bool IsOnlyUnrunnable(const results::Simulate::Workload& workload) {
  return workload.unrunnable_count() > 0 &&
         workload.unrunnable_count() == workload.pending_count() && workload.pods_started() == 0;
}

Table UnrunnableTable(const results::Simulate& run) {
  Table table{{"COULD NEVER RUN", ">PODS", "WHY"}, {}, 10};
  for (const results::Simulate::Workload& each : run.workloads()) {
    if (each.unrunnable_count() > 0)
      table.rows.push_back(
          {RunWorkloadName(each), WithCommas(each.unrunnable_count()), each.why_pending()});
  }
  return table;
}

Table RunWorkloadTable(const results::Simulate& run) {
  Table table{{"WORKLOAD", "PODS", ">STARTS", ">WAIT P50", ">P99", ">SHORT OF PODS", ""}, {}, 10};
  for (const results::Simulate::Workload& each : run.workloads()) {
    if (IsOnlyUnrunnable(each)) continue;
    const std::string replicas =
        each.min_replicas() == each.max_replicas()
            ? WithCommas(each.max_replicas())
            : fmt::format("{}-{}", each.min_replicas(), each.max_replicas());
    table.rows.push_back(
        {RunWorkloadName(each), replicas, WithCommas(std::llround(each.pods_started())),
         SpanText(each.pending_seconds_p50()), SpanText(each.pending_seconds_p99()),
         SpanText(each.under_provisioned_seconds()), ""});
    for (std::string& line : WorkloadRemarks(each)) {
      if (!table.rows.back().back().empty()) table.rows.emplace_back(table.headings.size());
      table.rows.back().back() = std::move(line);
    }
  }
  return table;
}

std::string UseSentence(const results::Simulate& run) {
  std::string text =
      fmt::format("On average {:.0f}% of CPU and {:.0f}% of memory is requested.",
                  100 * run.summary().cpu_utilization(), 100 * run.summary().memory_utilization());
  std::vector<std::string> causes;
  for (const results::Simulate::Evictions& each : run.evictions()) {
    causes.push_back(
        fmt::format("{} {}{}", WithCommas(std::llround(each.count())), each.cause(),
                    each.lost_count() > 0 ? fmt::format(" ({} lost)", each.lost_count()) : ""));
  }
  return causes.empty() ? text
                        : fmt::format("{} Evictions: {}.", text, ListOf(causes, causes.size()));
}

}  // namespace

void Render(const results::Simulate& run, Page& page) {
  page.Headline(RunHeadline(run) + UpgradeSentence(run.upgrades()));
  AddRecorded(run, page);
  page.Add(RunGroupTable(run));
  page.Add(RunWorkloadTable(run));
  page.Add(UnrunnableTable(run));
  AddUpgrades(run.upgrades(), /*has_clock=*/true, page);
  page.Add(RejectedTable(run.rejected()));
  page.ShortList(run.stalled());
  page.Paragraph(UseSentence(run));
}

}  // namespace plimsoll
