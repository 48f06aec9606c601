#include <cmath>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {

void Render(const results::Verify& verify, Page& page) {
  if (verify.checked() == 0) {
    page.Headline("The input has nothing that can be checked.");
  } else {
    // Rounded down, so that 100% means all.
    const double percent = std::floor(1000.0 * verify.agreed() / verify.checked()) / 10;
    page.Headline(fmt::format("Plimsoll agrees with the cluster in {} of {} ({}%).",
                              WithCommas(verify.agreed()), Counted(verify.checked(), "check"),
                              percent));
  }

  Table disagreements{{"DISAGREEMENT", "OBSERVED, AND PREDICTED"}};
  for (const results::Verify::Disagreement& each : verify.disagreements()) {
    disagreements.rows.push_back(
        {each.pod() + each.node_group() + each.node(),
         fmt::format("{}; predicted: {}", each.observed(), each.predicted())});
  }
  page.Add(std::move(disagreements));

  Table drift{{"DRIFT", ">PODS", "WHY THEY WOULD NOT BE PLACED THERE TODAY"}};
  const auto owner = [](const results::Verify::Drift& each) {
    return ShortOwner(each.workload(), each.pod());
  };
  for (const auto& [first, count] : Gather(verify.drift(), owner)) {
    drift.rows.push_back({owner(*first), WithCommas(count), first->reason()});
  }
  page.Add(std::move(drift));

  Table gaps{{">UNCHECKED", "WHY"}};
  for (const results::Verify::Gap& gap : verify.gaps()) {
    gaps.rows.push_back({WithCommas(gap.names_size()),
                         fmt::format("{}: {}", gap.reason(), ListOf(gap.names(), 3))});
  }
  page.Add(std::move(gaps));
}

}  // namespace plimsoll
