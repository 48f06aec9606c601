#include <cmath>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/formats/tables/cells.h>

namespace plimsoll {

std::string MonthlyText(double hourly, bool estimated) {
  return fmt::format("{}${}", estimated ? "~" : "",
                     WithCommas(std::llround(hourly * kHoursInMonth)));
}

std::string MonthlyChangeText(double hourly, bool estimated) {
  const bool is_saving = std::llround(hourly * kHoursInMonth) < 0;
  return fmt::format("{}{}{}", estimated ? "~" : "", is_saving ? "-" : "+",
                     MonthlyText(std::abs(hourly), false));
}

std::string FromTo(int from, int to) {
  return from == to ? WithCommas(from) : fmt::format("{} → {}", WithCommas(from), WithCommas(to));
}

std::string CountAndVerb(int count, std::string_view noun, std::string_view singular,
                         std::string_view plural) {
  return fmt::format("{} {}", Counted(count, noun), count == 1 ? singular : plural);
}

std::string ShortOwner(const std::string& workload, const std::string& pod) {
  return workload.empty() ? pod : workload.substr(workload.find('/') + 1);
}

Table ResizeTable(const google::protobuf::RepeatedPtrField<results::Resize>& resizes) {
  Table table{{"NODE GROUP", "NODES", ">MAX", ">$/MONTH", ""}, {}, 25};
  for (const results::Resize& each : resizes) {
    if (each.from() == each.to()) continue;
    const bool is_full = each.to() >= each.max_size() && each.to() > each.from();
    table.rows.push_back({each.node_group(), FromTo(each.from(), each.to()),
                          each.max_size_assumed() ? "?" : WithCommas(each.max_size()),
                          MonthlyChangeText(each.hourly_cost_change(), each.cost_estimated()),
                          is_full ? "at its maximum" : ""});
    if (each.max_size_assumed() && each.to() > each.from()) {
      table.rows.back().back() = fmt::format(
          "{} assumed maximum of {}", is_full ? "at its" : "under an", WithCommas(each.max_size()));
    }
  }
  return table;
}

}  // namespace plimsoll
