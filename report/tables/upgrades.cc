#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables/cells.h>
#include <plimsoll/report/tables/upgrades.h>

namespace plimsoll {

std::string UpgradeSentence(const google::protobuf::RepeatedPtrField<results::Upgrade>& upgrades) {
  if (upgrades.empty()) return "";
  std::vector<std::string> failed;
  std::vector<std::string> unfinished;
  int forced = 0;
  for (const results::Upgrade& each : upgrades) {
    if (!each.finished())
      (each.failure().empty() ? unfinished : failed).push_back(each.node_group());
    forced += each.forced_pods_size();
  }
  if (!failed.empty()) return fmt::format(" The upgrade of {} fails.", ListOf(failed));
  if (!unfinished.empty())
    return fmt::format(" The upgrade of {} is not over by the end.", ListOf(unfinished));
  return forced == 0
             ? " The upgrade finishes."
             : fmt::format(" The upgrade finishes, but forces out {}.", Counted(forced, "pod"));
}

void AddUpgrades(const google::protobuf::RepeatedPtrField<results::Upgrade>& upgrades,
                 bool has_clock, Page& page) {
  Table table{{"UPGRADE", ">REPLACED", ">SURGE", ">UNAVAILABLE", ">PEAK", ">PEAK $/MONTH"}};
  if (has_clock) table.headings.emplace_back(">TAKES");
  std::vector<std::string> sentences;
  for (const results::Upgrade& each : upgrades) {
    table.rows.push_back({each.node_group(),
                          fmt::format("{} of {}", WithCommas(each.replaced_node_count()),
                                      WithCommas(each.node_count())),
                          WithCommas(each.max_surge()), WithCommas(each.max_unavailable()),
                          WithCommas(each.peak_node_count()),
                          MonthlyText(each.peak_hourly_cost(), each.cost_estimated())});
    if (has_clock) table.rows.back().push_back(SpanText(each.seconds()));
    if (!each.failure().empty())
      sentences.push_back(
          fmt::format("The upgrade of {} fails: {}.", each.node_group(), each.failure()));
    if (each.forced_pods().empty()) continue;
    const std::vector<std::string> pods(each.forced_pods().begin(), each.forced_pods().end());
    sentences.push_back(
        fmt::format("The upgrade of {} waits for its time-out, and then deletes {}, although {}.",
                    each.node_group(), ListOf(pods), each.forced_despite()));
  }
  page.Add(table);
  page.ShortList(sentences);
}

}  // namespace plimsoll
