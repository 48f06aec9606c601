#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

// "01-requests/: apply.sh and 12 patches".
std::string FilesText(const results::Savings::Step& step) {
  if (step.files().empty()) return "";
  const std::size_t start = step.files(0).find('/') + 1;
  std::vector<std::string> names;
  for (const std::string& file : step.files()) names.push_back(file.substr(start));
  if (step.kind() == "requests") names = {names.back(), "a patch for each workload"};
  return fmt::format("{}: {}", step.files(0).substr(0, start), ListOf(names));
}

}  // namespace

void Render(const results::Savings& savings, Page& page) {
  const auto monthly = [&](double hourly) { return MonthlyText(hourly, savings.cost_estimated()); };
  const double saving = savings.hourly_before() - savings.hourly_after();
  if (savings.steps().empty()) {
    page.Headline(fmt::format(
        "The cluster settles at {} a month. No step that was tried saves anything safely.",
        monthly(savings.hourly_before())));
  } else {
    page.Headline(fmt::format(
        "{} {} a month ({:.0f}%). The cluster settles at {} today, and at {} afterwards.",
        CountAndVerb(savings.steps_size(), "step", "saves", "save"), monthly(saving),
        saving > 0 ? 100 * saving / savings.hourly_before() : 0, monthly(savings.hourly_before()),
        monthly(savings.hourly_after())));
  }

  Table steps{{">STEP", ">SAVES/MONTH", ">NODES", ">PODS MOVED", "ACTION"}, {}, 30};
  int nodes = savings.node_count_before();
  for (const results::Savings::Step& step : savings.steps()) {
    steps.rows.push_back(
        {std::to_string(steps.rows.size() + 1), monthly(step.hourly_saving()),
         FromTo(std::exchange(nodes, step.node_count_after()), step.node_count_after()),
         WithCommas(step.moved_pod_count()), step.action()});
  }
  page.Add(std::move(steps));
  int number = 0;
  for (const results::Savings::Step& step : savings.steps()) {
    page.Paragraph(fmt::format("Step {}: {}", ++number, step.risk()));
    page.Fact("Files", FilesText(step));
  }

  Table passed_over{{">WOULD SAVE", "NOT ADVISED"}};
  for (const results::Savings::PassedOver& each : savings.passed_over()) {
    passed_over.rows.push_back(
        {each.hourly_saving() > 0 ? monthly(each.hourly_saving()) : "nothing",
         fmt::format("{}: {}", each.action(), each.why())});
  }
  page.Add(std::move(passed_over));
  if (!savings.steps().empty())
    page.Paragraph(
        "Each saving assumes that you have taken the steps before it. The files go into the folder "
        "of --out.");
}

}  // namespace plimsoll
