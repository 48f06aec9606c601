#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/formats/usage/pod_metrics.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {

void AddSeriesOf(const kube::PodMetrics& metrics, std::vector<UsageSeries>& series) {
  ForEachIn("containers", metrics.containers(), [&](const kube::PodMetrics::Container& container) {
    for (const std::string resource : {"cpu", "memory"}) {
      const kube::Quantity* quantity = FindValue(container.usage(), resource);
      if (quantity == nullptr || container.name() == "POD") continue;
      const double used = WithinField(
          "usage." + resource, [&] { return CheckedUsage(UsedAmountOf(*quantity), resource); });
      series.push_back({.namespace_name = metrics.metadata().namespace_(),
                        .pod = metrics.metadata().name(),
                        .container = container.name(),
                        .resource = resource,
                        .points = {{.value = used}}});
    }
  });
}

void PutPodMetrics(std::span<const UsageSeries> containers, PodId pod, Cluster& cluster) {
  Dictionary& dictionary = cluster.dictionary;
  const UsageSeries& first = containers.front();
  const ObjectKey key{Kind::kPodMetrics, dictionary.Intern(first.namespace_name),
                      dictionary.Intern(first.pod)};
  auto metrics = std::make_shared<kube::PodMetrics>();
  if (const Object* old = cluster.objects.Find(key)) *metrics = old->As<kube::PodMetrics>();
  kube::ObjectMeta& metadata = *metrics->mutable_metadata();
  metadata.set_namespace_(first.namespace_name);
  metadata.set_name(first.pod);
  if (pod) {
    *metadata.mutable_labels() =
        Unpack(dictionary, dictionary[cluster.pods[pod].cohort].key.metadata).labels();
  }

  Repeated<kube::PodMetrics::Container>& stored = *metrics->mutable_containers();
  for (kube::PodMetrics::Container& container : stored) {
    EraseIf(*container.mutable_usage(),
            [&](const kube::Amount& amount) { return amount.key() == first.resource; });
  }
  EraseIf(stored, [](const auto& container) { return container.usage().empty(); });
  for (const UsageSeries& series : containers) {
    const auto found = std::find_if(stored.begin(), stored.end(), [&](const auto& container) {
      return container.name() == series.container;
    });
    kube::PodMetrics::Container& container = found != stored.end() ? *found : *stored.Add();
    if (!series.container.empty()) container.set_name(series.container);
    kube::Amount& amount = *container.add_usage();
    amount.set_key(series.resource);
    const double used = series.points.back().value;
    amount.mutable_value()->set_text(series.resource == "cpu"
                                         ? fmt::format("{}n", std::llround(used * 1e9))
                                         : std::to_string(std::llround(used)));
  }
  StoreObject(cluster, key.kind, std::move(metrics));
}

}  // namespace plimsoll
