#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/scenario/time_column.h>
#include <plimsoll/formats/scenario/trace_file.h>

namespace plimsoll {
namespace {

// A request, in a column of quantities ("500m", "1.5") or of numbers in one unit.
class RequestColumn {
 public:
  RequestColumn(const CsvReader& csv, std::initializer_list<std::string_view> names,
                std::initializer_list<std::string_view> names_in_unit, std::string_view unit)
      : csv_(csv), column_(csv.FindAny(names)) {
    if (column_) return;
    column_ = csv.FindAny(names_in_unit);
    unit_ = unit;
  }

  explicit operator bool() const { return static_cast<bool>(column_); }

  Quantity Read() const {
    if (csv_.Text(column_).empty()) return {};
    const std::string text = csv_.IsNumber(column_)
                                 ? fmt::format("{:.6f}{}", csv_.Number(column_).value_or(0), unit_)
                                 : std::string(csv_.Text(column_));
    const Quantity quantity = csv_.Within(column_, [&] { return Quantity::Parse(text); });
    if (quantity < Quantity()) csv_.Fail(column_, "must not be negative");
    return quantity;
  }

 private:
  const CsvReader& csv_;
  CsvReader::Column column_;
  std::string_view unit_;
};

std::optional<Duration> RunTimeIn(const CsvReader& csv, CsvReader::Column column) {
  if (csv.Text(column).empty()) return std::nullopt;
  const std::string text = csv.IsNumber(column)
                               ? fmt::format("{:.6f}s", csv.Number(column).value_or(0))
                               : std::string(csv.Text(column));
  return csv.Within(column, [&] { return ParseSpan(text); });
}

}  // namespace

std::vector<TracePod> ReadTrace(CsvReader csv, Notes& notes) {
  csv.FindHeader(std::to_array<std::string_view>({"name"}));
  const CsvReader::Column name = csv.Find("name");
  const CsvReader::Column namespace_name = csv.Find("namespace");
  const CsvReader::Column priority_class = csv.FindAny({"priority_class", "priority_class_name"});
  const CsvReader::Column arrival =
      csv.FindAny({"arrival", "arrival_time", "arrival_seconds", "at", "creation_time"});
  const CsvReader::Column run_time =
      csv.FindAny({"run_time", "run_time_seconds", "run_seconds", "duration", "for"});
  const RequestColumn cpu(csv, {"cpu"}, {"cpu_milli", "cpu_millis"}, "m");
  const RequestColumn memory(csv, {"memory"}, {"memory_mib"}, "Mi");
  const RequestColumn gpus(csv, {"gpu", "gpus", "num_gpu", "nvidia.com/gpu"}, {}, "");
  if (!arrival) csv.Fail({}, "there is no column arrival");
  if (!cpu && !memory && !gpus) csv.Fail({}, "there is no column cpu, memory or gpu");
  if (!run_time) notes.Warn(csv.name() + " has no column run_time, so its pods run for ever.");

  std::vector<TracePod> pods;
  TimeColumn arrivals;
  while (csv.Next()) {
    if (pods.size() == limits::kPods)
      csv.Fail({}, "past the limit of " + Counted(limits::kPods, "pod"));
    if (csv.Text(name).empty()) csv.Fail(name, "is missing");
    if (csv.Text(name) == "Total" || csv.Text(name) == "TOTAL")
      csv.Fail(name, "is a sum and no pod; remove the row");
    csv.Within(arrival, [&] { arrivals.Add(csv.Text(arrival)); });
    pods.push_back({.name = std::string(csv.Text(name)),
                    .namespace_name = std::string(csv.Text(namespace_name)),
                    .priority_class = std::string(csv.Text(priority_class)),
                    .run_time = RunTimeIn(csv, run_time),
                    .cpu = cpu.Read(),
                    .memory = memory.Read(),
                    .gpus = gpus.Read()});
  }
  if (pods.empty()) throw InputError("lists no pod").InFile(csv.name());

  const bool has_dates = arrivals.has_dates();
  const std::vector<Duration> times =
      csv.Within(arrival, [&] { return std::move(arrivals).Finish(); });
  const Duration origin = TimeColumn::Origin(has_dates, std::ranges::min(times));
  for (std::size_t i = 0; i < pods.size(); ++i) pods[i].arrival = times[i] - origin;
  std::ranges::stable_sort(pods, {}, &TracePod::arrival);
  return pods;
}

}  // namespace plimsoll
