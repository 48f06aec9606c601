#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/formats/scenario/scenario_file.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using Combination = results::Sweep::Combination;

std::string KnownDollars(double dollars) { return DollarsText(dollars, false); }

// Says which of the other combinations the seeds cannot tell from `best`; empty if there is none.
std::string TiesText(const results::Sweep& sweep, const Combination& best,
                     bool (Combination::*ties)() const, std::string_view what) {
  std::vector<std::string> others;
  for (const Combination& each : sweep.combinations()) {
    if (&each != &best && (each.*ties)()) others.push_back(SettingsText(sweep, each));
  }
  if (others.empty() || best.run_count() == 1) return "";
  return fmt::format(" Its {} is statistically tied with that of {}.", what, ListOf(others, 2));
}

// "+$0.10 ±$0.64", and in brackets if chance may explain it.
std::string DifferenceText(const results::Sweep::Estimate& difference, bool is_clear, auto text) {
  results::Sweep::Estimate size = difference;
  size.set_mean(std::abs(difference.mean()));
  if (WithMargin(size, text) == text(0)) return "none";
  const std::string signed_text = (difference.mean() < 0 ? "-" : "+") + WithMargin(size, text);
  return is_clear ? signed_text : "(" + signed_text + ")";
}

void AddComparisons(const results::Sweep& sweep, Page& page) {
  if (sweep.combinations(0).run_count() == 1 || sweep.comparisons().empty()) return;
  Table table{{">#", "COMPARED WITH #1", ">COST", sweep.compares_plans() ? ">PENDING" : ">WAITING"},
              {},
              20};
  const auto waiting_text = [&](double seconds) {
    return sweep.compares_plans() ? CountText(seconds / (kHoursInMonth * 3600)) : SpanText(seconds);
  };
  for (int i = 0; i < sweep.comparisons_size(); ++i) {
    const results::Sweep::Comparison& each = sweep.comparisons(i);
    table.rows.push_back(
        {std::to_string(i + 2), SettingsText(sweep, sweep.combinations(i + 1)),
         DifferenceText(each.total_cost(), each.cost_differs(), KnownDollars),
         DifferenceText(each.pending_pod_seconds(), each.waiting_differs(), waiting_text)});
  }
  page.Add(std::move(table));
  page.Paragraph(
      "Each difference compares runs with the same seed. One in brackets may be due to chance.");
}

std::string SweepHeadline(const results::Sweep& sweep, const Combination& cheapest,
                          const Combination& quickest) {
  const auto describe = [&](const Combination& each) {
    const std::string cost = DollarsText(each.total_cost().mean(), sweep.cost_estimated());
    return sweep.compares_plans()
               ? fmt::format("{} ({} a month, {} pending)", SettingsText(sweep, each), cost,
                             CountText(each.pending_count().mean()))
               : fmt::format("{} ({}, {} of waiting)", SettingsText(sweep, each), cost,
                             SpanText(each.pending_pod_seconds().mean()));
  };
  if (sweep.combinations_size() == 1)
    return fmt::format("The mean of {}: {}.", Counted(sweep.runs_size(), "run"),
                       describe(cheapest));
  if (cheapest.upgrade_blocked()) return "The upgrade is blocked in every combination.";
  if (std::ranges::any_of(sweep.varied(), NamesWork)) {
    return fmt::format(
        "The cheapest is {}, and pods wait least with {}. A * compares a row only with those of "
        "the same scenario, trace and load.",
        describe(cheapest), describe(quickest));
  }
  const auto ties = [](const Combination& each) {
    return each.may_be_cheapest() && each.may_wait_least();
  };
  if (cheapest.run_count() > 1 && std::ranges::all_of(sweep.combinations(), ties)) {
    return fmt::format(
        "These {} seeds cannot tell the combinations apart, in cost or in {}. The lowest mean cost "
        "is that of {}.",
        cheapest.run_count(), sweep.compares_plans() ? "pending pods" : "waiting",
        describe(cheapest));
  }
  const std::string cost_ties = TiesText(sweep, cheapest, &Combination::may_be_cheapest, "cost");
  const std::string wait_ties = TiesText(sweep, quickest, &Combination::may_wait_least, "waiting");
  if (&cheapest == &quickest)
    return fmt::format("Nothing beats {}.{}{}", describe(cheapest), cost_ties, wait_ties);
  return fmt::format("The cheapest is {}.{} Pods wait least with {}.{}", describe(cheapest),
                     cost_ties, describe(quickest), wait_ties);
}

}  // namespace

void Render(const results::Sweep& sweep, Page& page) {
  std::vector<const Combination*> rows;
  for (const Combination& each : sweep.combinations()) rows.push_back(&each);
  const auto waiting = [](const Combination* each) {
    return std::pair(each->upgrade_blocked(), each->pending_pod_seconds().mean());
  };
  std::ranges::stable_sort(rows, {}, [&](const Combination* each) {
    return std::tuple(each->upgrade_blocked(), !each->unbeaten(), each->total_cost().mean(),
                      waiting(each));
  });
  page.Headline(SweepHeadline(sweep, *rows.front(), **std::ranges::min_element(rows, {}, waiting)));

  Table table{{">#"}, {}, 20};
  table.headings.insert(table.headings.end(), sweep.varied().begin(), sweep.varied().end());
  for (const char* heading :
       sweep.compares_plans() ? std::vector{">$/MONTH", ">NODES", ">PENDING", ">EVICTED", ""}
                              : std::vector{">COST", ">WAITING", ">P99", ">PEAK", ">EVICTED", ""}) {
    table.headings.emplace_back(heading);
  }
  std::map<const Combination*, int> numbers;
  for (const Combination& each : sweep.combinations()) numbers.emplace(&each, numbers.size() + 1);
  for (const Combination* each : rows) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, std::to_string(numbers[each]));
    for (const std::string& name : sweep.varied()) cells.push_back(each->settings().at(name));
    cells.push_back((sweep.cost_estimated() ? "~" : "") +
                    WithMargin(each->total_cost(), KnownDollars));
    if (sweep.compares_plans()) {
      cells.push_back(WithMargin(each->node_count(), CountText));
      cells.push_back(WithMargin(each->pending_count(), CountText));
    } else {
      cells.push_back(WithMargin(each->pending_pod_seconds(), SpanText));
      cells.push_back(SpanText(each->pending_seconds_p99().mean()));
      cells.push_back(CountText(each->peak_node_count().mean()));
    }
    cells.push_back(CountText(each->eviction_count().mean()));
    cells.emplace_back(each->unbeaten() ? "*" : "");
    if (each->upgrade_blocked()) cells.back() = "its upgrade is blocked";
  }
  page.Add(std::move(table));

  const int seeds = rows.front()->run_count();
  page.Paragraph(fmt::format(
      "* Unbeaten: no other row matches it in both cost and {}, and clearly beats it in one. {}",
      sweep.compares_plans() ? "pending pods" : "waiting (all pods' waits added up)",
      seeds == 1 ? "Each row is one run. Add --seeds 10 to see how much the results vary."
                 : fmt::format("Means of {} seeds, with 95% confidence intervals.", seeds)));
  AddComparisons(sweep, page);
}

}  // namespace plimsoll
