#include <algorithm>

#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/engine/controllers/hpa_usage.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

struct Samples {
  double total = 0;
  int count = 0;
};

Samples PodMetricsOf(const Snapshot& snapshot, const ObjectKey& workload, const HpaMetric& metric) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Selector& selector =
      dictionary[snapshot.objects().Find(workload)->Get<Workload>().selector];
  Samples samples;
  for (const Object* object :
       snapshot.objects().InNamespace(Kind::kPodMetrics, workload.namespace_name)) {
    if (!selector.Matches(dictionary[object->Get<LabelSetId>()])) continue;
    bool is_measured = false;
    for (const kube::PodMetrics::Container& container :
         object->As<kube::PodMetrics>().containers()) {
      if (!metric.container.empty() && container.name() != metric.container) continue;
      const std::optional<double> used =
          ThousandthsIn(ToQuantities(container.usage()), metric.name);
      samples.total += used.value_or(0);
      is_measured |= used.has_value();
    }
    samples.count += is_measured ? 1 : 0;
  }
  return samples;
}

}  // namespace

std::optional<double> ReportedUsage::TotalOf(const HpaMetric& metric, const Snapshot& snapshot,
                                             HpaRequests& requests) const {
  const Samples samples = metric.source == HpaMetric::Source::kResource
                              ? PodMetricsOf(snapshot, workload, metric)
                              : Samples();
  if (samples.count > 0 && samples.count == pod_count) return samples.total;

  // Each figure in a status has been rounded down, so the highest is the nearest.
  std::optional<double> total;
  for (const HpaMetric& reported : status) {
    if (!reported.MeasuresSameAs(metric)) continue;
    if (reported.type == HpaMetric::Type::kValue) return reported.value;
    double each = reported.value;
    if (reported.type == HpaMetric::Type::kUtilization) {
      const double requested = requests.TotalOf(ready, metric).value_or(0);
      if (requested == 0) continue;
      each *= requested / CountOf(ready) / 100;
    }
    total = std::max(total.value_or(0), each * pod_count);
  }
  if (total || metric.source != HpaMetric::Source::kResource) return total;
  if (samples.count > 0) return samples.total / samples.count * pod_count;

  const kube::WorkloadUsage* usage =
      UsageOf(snapshot.cluster(), snapshot.cluster().NameOf(workload));
  const std::optional<double> mean =
      usage != nullptr ? MeanOf(*usage, metric.name, metric.container) : std::nullopt;
  return mean ? std::optional(*mean * 1000 * pod_count) : std::nullopt;
}

}  // namespace plimsoll
