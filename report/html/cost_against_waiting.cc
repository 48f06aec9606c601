#include <algorithm>
#include <utility>

#include <plimsoll/base/text.h>
#include <plimsoll/report/html/chart.h>
#include <plimsoll/report/html/figures.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {

namespace {

struct Contender {
  results::Sweep::Estimate cost;
  results::Sweep::Estimate waiting;
  std::string text;
  bool is_unbeaten = false;
};

// The points are numbered from 1. `waiting` is in seconds, or else in pods.
void PlotContenders(std::string title, const std::vector<Contender>& all, bool is_in_seconds,
                    double height, HtmlPage& page) {
  Chart::Axis cost{all.front().cost.mean(), 0, DollarLabel};
  Chart::Axis wait{0, is_in_seconds ? 60.0 : 4.0, is_in_seconds ? SpanText : NumberLabel,
                   is_in_seconds};
  for (const Contender& each : all) {
    cost.low = std::min(cost.low, std::max(0.0, each.cost.mean() - each.cost.margin()) * 0.97);
    cost.high = std::max(cost.high, (each.cost.mean() + each.cost.margin()) * 1.03);
    wait.high = std::max(wait.high, 1.1 * (each.waiting.mean() + each.waiting.margin()));
  }
  Chart chart(std::move(title), cost, wait, height);
  constexpr int kMostPoints = 2000;
  int number = 0;
  for (const Contender& each : all) {
    if (++number > kMostPoints && !each.is_unbeaten) continue;
    chart.Point(each.cost.mean(), each.waiting.mean(), each.cost.margin(), each.waiting.margin(),
                std::to_string(number), each.text, each.is_unbeaten);
  }
  page.Markup(chart.Html());
}

}  // namespace

void Draw(const results::Sweep& sweep, HtmlPage& page) {
  std::vector<Contender> all;
  for (const results::Sweep::Combination& each : sweep.combinations()) {
    all.push_back({each.total_cost(),
                   sweep.compares_plans() ? each.pending_count() : each.pending_pod_seconds(),
                   SettingsText(sweep, each), each.unbeaten()});
  }
  page.Heading("Cost against waiting");
  PlotContenders(
      sweep.compares_plans() ? "Pending pods against cost a month" : "All pods' waits against cost",
      all, !sweep.compares_plans(), 360, page);
  page.Paragraph(
      "Each point has the number of its row in the table. The unbeaten ones are coloured.");
}

void Draw(const results::Bench& bench, HtmlPage& page) {
  if (bench.results().empty()) return;
  std::vector<std::string> numbered;
  for (const results::Bench::Entry& each : bench.policies())
    numbered.push_back(std::to_string(numbered.size() + 1) + " " + each.name());
  page.Heading("Cost against waiting");
  page.Paragraph("The policies are " + ListOf(numbered, numbered.size()) +
                 ". The unbeaten ones are coloured.");
  std::vector<Contender> all;
  for (const results::Bench::Score& each : bench.results()) {
    all.push_back({each.cost(), each.pending_pod_seconds(), each.policy(), each.unbeaten()});
    if (all.size() == numbered.size())
      PlotContenders(each.scenario(), std::exchange(all, {}), true, 220, page);
  }
}

}  // namespace plimsoll
