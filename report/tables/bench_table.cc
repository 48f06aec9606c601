#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {

namespace {

Table EntryTable(const char* heading,
                 const google::protobuf::RepeatedPtrField<results::Bench::Entry>& entries) {
  Table table{{heading, ""}, {}, static_cast<std::size_t>(entries.size())};
  for (const results::Bench::Entry& each : entries)
    table.rows.push_back({each.name(), each.description()});
  return table;
}

std::vector<std::string> ScoreCells(const results::Bench::Score& score) {
  const auto fixed = [](int places) {
    return [places](double value) { return fmt::format("{:.{}f}", value, places); };
  };
  const results::Bench::Elasticities& elasticity = score.elasticity();
  return {score.policy(),
          WithMargin(score.cost(), [](double dollars) { return DollarsText(dollars, false); }),
          WithMargin(score.cost_ratio(), fixed(2)),
          WithMargin(score.pending_pod_seconds(),
                     [&](double seconds) { return fixed(1)(seconds / 3600); }),
          fixed(0)(score.eviction_count().mean()),
          fixed(1)(elasticity.under_accuracy_percent().mean()),
          fixed(1)(elasticity.over_accuracy_percent().mean()),
          fixed(2)(std::round(elasticity.jitter().mean() * 100) / 100 + 0.0),
          score.unbeaten() ? "*" : ""};
}

std::string BenchHeadline(const results::Bench& bench) {
  std::vector<int> counts(bench.policies_size());
  for (int i = 0; i < bench.results_size(); ++i)
    counts[i % bench.policies_size()] += bench.results(i).unbeaten() ? 1 : 0;
  const int most = std::ranges::max(counts);
  std::vector<std::string> best;
  for (int i = 0; i < bench.policies_size(); ++i) {
    if (counts[i] == most) best.push_back(bench.policies(i).name());
  }
  std::string start = fmt::format("Version {} of the benchmark, in {}.", bench.suite_version(),
                                  Counted(bench.runs_size(), "run"));
  if (bench.policies_size() == 1) return start;
  return fmt::format(
      "{} {} {} unbeaten {}.", start, ListOf(best, 3), best.size() == 1 ? "is" : "are",
      bench.scenarios_size() == 1
          ? "on " + bench.scenarios(0).name()
          : fmt::format("most often, on {} of {} scenarios", most, bench.scenarios_size()));
}

}  // namespace

void Render(const results::Bench& bench, Page& page) {
  if (bench.results().empty()) {
    page.Headline(fmt::format("Version {} of the benchmark has these scenarios and policies.",
                              bench.suite_version()));
    page.Add(EntryTable("SCENARIO", bench.scenarios()));
    page.Add(EntryTable("POLICY", bench.policies()));
    return;
  }
  page.Headline(BenchHeadline(bench));
  auto score = bench.results().begin();
  for (const results::Bench::Entry& scenario : bench.scenarios()) {
    Table table{{scenario.name(), ">COST", ">÷ BOUND", ">WAITING (H)", ">EVICTED", ">UNDER %",
                 ">OVER %", ">JITTER", ""},
                {},
                static_cast<std::size_t>(bench.policies_size())};
    while (table.rows.size() < table.most_rows) table.rows.push_back(ScoreCells(*score++));
    page.Add(std::move(table));
  }
  page.Paragraph(
      "* Unbeaten: no other policy matches it in both cost and waiting (all pods' waits added up), "
      "and clearly beats it in one. The figures are means over the seeds, with 95% confidence "
      "intervals. The bound is the least that the same work could have cost. UNDER and OVER are "
      "the shortage and the surplus of nodes, as a share of those needed. JITTER is how much more "
      "often the node count changes than the need does. -o csv and -o json have every metric with "
      "its interval.");
}

}  // namespace plimsoll
