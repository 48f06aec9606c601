#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/engine/controllers/hpa_metrics.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>
#include <plimsoll/engine/simulation/usage_replay.h>
#include <plimsoll/proto/usage.pb.h>

namespace plimsoll {
namespace {

using UsageHistory = kube::WorkloadUsage::History;

const UsageHistory* CpuHistoryOf(const Cluster& cluster, const std::string& workload) {
  const kube::WorkloadUsage* usage = UsageOf(cluster, workload);
  return usage != nullptr && usage->has_history() ? &usage->history() : nullptr;
}

bool ScalesOnCpu(const Snapshot& snapshot, const Object& workload) {
  const kube::HorizontalPodAutoscaler* hpa = HpaOf(snapshot, workload);
  return hpa != nullptr && std::ranges::any_of(TargetsOf(*hpa), [](const HpaMetric& metric) {
           return metric.source == HpaMetric::Source::kResource && metric.name == "cpu";
         });
}

// The names of the workloads that `text` stands for.
std::vector<std::string> ReplayedWorkloads(Snapshot& snapshot, const std::string& text,
                                           std::string_view default_namespace) {
  const Cluster& cluster = snapshot.cluster();
  const bool is_set = NamesSetOfWorkloads(text);
  std::vector<std::string> found;
  std::vector<std::string> unmeasured;
  for (const ObjectKey& key : FindWorkloads(snapshot, text, default_namespace,
                                            [](const Object&) { return std::string(); })) {
    if (is_set && !ScalesOnCpu(snapshot, *snapshot.objects().Find(key))) continue;
    const std::string name = cluster.NameOf(key);
    (CpuHistoryOf(cluster, name) != nullptr ? found : unmeasured).push_back(name);
  }
  if (found.empty() && unmeasured.empty())
    throw InputError(fmt::format("no workload in {} has an HPA on CPU for usage to drive", text));
  if (found.empty()) {
    throw InputError(fmt::format(
        "the input has no history of the CPU of {}; add one with --prometheus URL or --usage FILE",
        ListOf(unmeasured, 3)));
  }
  if (!unmeasured.empty()) {
    snapshot.notes().Warn(
        fmt::format("The input has no history of the CPU of {} to replay.", ListOf(unmeasured, 3)));
  }
  return found;
}

// The first value also holds before the history begins.
LoadSeries SeriesFrom(const UsageHistory& history, Time origin, const std::string& workload) {
  const std::chrono::seconds step(history.step_seconds());
  LoadSeries series;
  Duration at = TimeOf(history.start()) - origin;
  for (const int millis : history.cpu_millis()) {
    if (at + step > Duration())
      series.push_back({series.empty() ? Duration() : at, static_cast<double>(millis)});
    at += step;
  }
  if (series.empty()) throw InputError("skip leaves nothing of the history of " + workload);
  return series;
}

}  // namespace

void ReplayUsage(Snapshot& snapshot, Scenario& scenario, std::string_view default_namespace) {
  const Cluster& cluster = snapshot.cluster();
  Time first = kNever;
  for (Scenario::Load& load : std::exchange(scenario.loads, {})) {
    if (!load.replays_usage) {
      scenario.loads.push_back(std::move(load));
      continue;
    }
    for (const std::string& name : ReplayedWorkloads(snapshot, load.workload, default_namespace)) {
      scenario.loads.emplace_back(load).workload = name;
      first = std::min(first, TimeOf(CpuHistoryOf(cluster, name)->start()));
    }
  }
  for (Scenario::Load& load : scenario.loads) {
    if (!load.replays_usage) continue;
    const Time origin = first + load.skip;
    load.series = std::make_shared<const LoadSeries>(
        SeriesFrom(*CpuHistoryOf(cluster, load.workload), origin, load.workload));
    snapshot.notes().Assume(fmt::format("The run replays CPU usage from {}.", FormatTime(origin)));
  }
}

}  // namespace plimsoll
