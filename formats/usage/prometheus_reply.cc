#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/usage.h>
#include <plimsoll/formats/usage/prometheus_reply.h>

namespace plimsoll {
namespace {

// A series as the reply has it.
struct RawSeries {
  UsageSeries series;
  std::string id;  // The cgroup, which is new after a restart.
};

std::string FirstLabelOf(Json item, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const std::string_view value = TextAt(item["metric"], key); !value.empty())
      return std::string(value);
  }
  return "";
}

// Leaves out NaN and the infinities.
void AddPoint(Json pair, std::vector<UsagePoint>& points) {
  constexpr double kLastSecond = 1e10;
  double time = 0;
  std::string_view text;
  if (pair.at(0).get(time) != simdjson::SUCCESS || pair.at(1).get(text) != simdjson::SUCCESS ||
      time < 0 || time > kLastSecond) {
    throw InputError("data.result", "has a sample that is not a Unix time and a quoted number");
  }
  if (const std::optional<double> value = ParseNumber(text))
    points.push_back({std::llround(time), *value});
}

RawSeries RawSeriesOf(Json item) {
  RawSeries raw{.series = {.namespace_name = FirstLabelOf(item, {"namespace"}),
                           .pod = FirstLabelOf(item, {"pod", "pod_name"}),
                           .container = FirstLabelOf(item, {"container", "container_name"})},
                .id = FirstLabelOf(item, {"id"})};
  UsageSeries& series = raw.series;
  if (series.pod.empty())
    series.workload = FirstLabelOf(item, {"workload", "owner_name", "deployment", "statefulset"});
  if (Json pair; item["value"].get(pair) == simdjson::SUCCESS) AddPoint(pair, series.points);
  ForEachAt(item, "values", [&](Json pair) { AddPoint(pair, series.points); });
  series.is_history = item["values"].is_array();
  return raw;
}

// Empty if the metric is of neither resource. Recording rules' names are matched too.
std::string ResourceOfMetric(const std::string& metric) {
  static const RE2 kCpuRate("cpu_usage.*rate");
  static const RE2 kMemoryUsed("memory_(working_set|usage)_bytes");
  if (RE2::PartialMatch(metric, kCpuRate)) return "cpu";
  return RE2::PartialMatch(metric, kMemoryUsed) ? "memory" : "";
}

// Why the series is of no use, as words that follow "series that"; empty if it is usable.
std::string FaultOfSeries(Json item, const UsageSeries& series, const std::string& metric) {
  if (!metric.empty() && series.resource.empty()) {
    return metric == "container_cpu_usage_seconds_total"
               ? "count CPU seconds, and need rate() around them"
               : "are of " + Quoted(metric) + ", which is neither a rate of CPU nor memory in use";
  }
  if (series.points.empty()) return "have no number among their values";
  if (series.pod.empty() && series.workload.empty()) return "have no pod label";
  const bool is_pause = series.container == "POD" ||
                        (series.container.empty() && !FirstLabelOf(item, {"image"}).empty());
  return is_pause ? "are of pause containers" : "";
}

// A query's result has no name, but no container uses as many cores as even a small one has bytes.
void GuessResources(std::vector<RawSeries>& all, const std::string& name, Notes& notes) {
  std::optional<double> highest;
  for (const RawSeries& raw : all) {
    if (!raw.series.resource.empty()) continue;
    highest = std::max(highest.value_or(0),
                       std::ranges::max(raw.series.points, {}, &UsagePoint::value).value);
  }
  if (!highest) return;
  const bool is_memory = *highest > kMostCoresUsed;
  for (RawSeries& raw : all) {
    if (raw.series.resource.empty()) raw.series.resource = is_memory ? "memory" : "cpu";
  }
  notes.Assume(fmt::format("{} does not name its metric. By its values, it is {}.", name,
                           is_memory ? "memory in bytes" : "CPU in cores"));
}

// Makes one series of each run of neighbours that `are_same`.
void JoinNeighbours(std::vector<RawSeries>& all, auto are_same) {
  for (RawSeries& raw : std::exchange(all, {})) {
    if (all.empty() || !are_same(all.back(), raw)) {
      all.push_back(std::move(raw));
    } else {
      std::ranges::copy(raw.series.points, std::back_inserter(all.back().series.points));
    }
  }
}

std::vector<UsageSeries> OnePerContainer(std::vector<RawSeries> all) {
  std::ranges::stable_sort(all, {}, [](const RawSeries& raw) {
    return std::tuple_cat(raw.series.Key(), std::tie(raw.id));
  });
  JoinNeighbours(all, [](const RawSeries& left, const RawSeries& right) {
    return left.series.Key() == right.series.Key() && left.id == right.id;
  });
  for (RawSeries& raw : all) KeepHighest(raw.series.points);
  JoinNeighbours(all, [](const RawSeries& left, const RawSeries& right) {
    return left.series.Key() == right.series.Key();
  });

  std::vector<UsageSeries> kept;
  for (RawSeries& raw : all) {
    UsageSeries& series = raw.series;
    // After a restart the old series lingers: its memory is gone, but its rate fades as the new
    // one's rises.
    (series.resource == "cpu" ? AddUp : KeepHighest)(series.points);
    for (const UsagePoint& point : series.points) CheckedUsage(point.value, series.resource);
    // A pod's total sorts just before its containers.
    const bool follows_total =
        !kept.empty() && kept.back().container.empty() &&
        kept.back().Key() == std::tuple(series.namespace_name, series.pod, series.workload,
                                        series.resource, std::string());
    if (follows_total) kept.pop_back();
    kept.push_back(std::move(series));
  }
  return kept;
}

}  // namespace

JsonArray ResultOfReply(Json reply, const std::string& name, Notes& notes) {
  if (TextAt(reply, "status") == "error")
    throw InputError(fmt::format("is an error from Prometheus: {:.200}", TextAt(reply, "error")));
  const std::string_view type = TextAt(reply["data"], "resultType");
  JsonArray result;
  if ((type != "matrix" && type != "vector") ||
      reply["data"]["result"].get(result) != simdjson::SUCCESS) {
    throw InputError("is not a reply of Prometheus with a vector or a matrix of series");
  }
  ForEachAt(reply, "warnings", [&](Json warning) {
    notes.Warn(fmt::format("The usage from {} may be partial. Prometheus warns: {:.200}", name,
                           AsText(warning)));
  });
  return result;
}

std::vector<UsageSeries> SeriesOfResult(JsonArray result, const std::string& resource,
                                        const std::string& name, Notes& notes) {
  std::vector<RawSeries> usable;
  std::set<std::string> faults;
  std::set<std::string> clusters;
  for (const Json item : result) {
    RawSeries raw = RawSeriesOf(item);
    const std::string metric = FirstLabelOf(item, {"__name__"});
    raw.series.resource = resource.empty() ? ResourceOfMetric(metric) : resource;
    if (std::string fault = FaultOfSeries(item, raw.series, metric); !fault.empty()) {
      faults.insert(std::move(fault));
      continue;
    }
    clusters.insert(FirstLabelOf(item, {"cluster"}));
    usable.push_back(std::move(raw));
  }
  clusters.erase("");
  if (clusters.size() > 1) {
    throw InputError(fmt::format(
        "has series of the clusters {}; choose one in the query, or with --prometheus-label "
        "cluster=NAME",
        ListOf(clusters, 3)));
  }
  if (usable.empty() && resource.empty()) {
    throw InputError(faults.empty() ? "has no series: the query matched nothing"
                                    : "has only series that " + ListOf(faults, 3));
  }
  GuessResources(usable, name, notes);
  return OnePerContainer(std::move(usable));
}

}  // namespace plimsoll
