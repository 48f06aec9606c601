#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/quantity.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/proto/usage.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

const kube::WorkloadUsage::Measurement& MeasurementOf(const kube::WorkloadUsage& usage,
                                                      std::string_view resource) {
  return resource == "cpu" ? usage.cpu() : usage.memory();
}

std::optional<double> OwnUsageOf(const Cluster& cluster, PodId id, std::string_view resource) {
  const Pod& pod = cluster.pods[id];
  const Dictionary& dictionary = cluster.dictionary;
  const Object* metrics = cluster.objects.Find(
      {Kind::kPodMetrics, dictionary[pod.cohort].namespace_name, dictionary.Find(pod.Name())});
  if (metrics == nullptr) return std::nullopt;
  std::optional<double> total;
  for (const kube::PodMetrics::Container& each : metrics->As<kube::PodMetrics>().containers()) {
    if (const kube::Quantity* used = FindValue(each.usage(), resource))
      total = total.value_or(0) + UsedAmountOf(*used);
  }
  return total;
}

std::int64_t InModelUnits(double amount, std::string_view resource) {
  return std::llround(resource == "cpu" ? amount * 1000 : amount);
}

// "Deployment/shop/web" for the WorkloadUsage shop/deployment.web.
std::string WorkloadMeasuredBy(const Object& usage) {
  const std::string& name = usage.metadata->name();
  const std::size_t dot = name.find('.');
  const std::optional<Kind> kind = FindKindAsKubectl(name);
  return ObjectName(kind ? std::string(InfoOf(*kind).name) : name.substr(0, dot),
                    usage.metadata->namespace_(), name.substr(dot + 1));
}

}  // namespace

bool HasUsage(const Cluster& cluster) {
  return !cluster.objects.OfKind(Kind::kWorkloadUsage).empty();
}

bool HasMeasuredUsage(const Cluster& cluster) {
  return std::ranges::any_of(cluster.objects.OfKind(Kind::kWorkloadUsage), [](const Object* each) {
    const auto& usage = each->As<kube::WorkloadUsage>();
    return usage.has_cpu() || usage.has_memory();
  });
}

std::string UsageOwnerOf(const Cluster& cluster, PodId pod) {
  // A node owns all its static pods, which have nothing else in common.
  const bool is_static =
      cluster.dictionary[cluster.pods[pod].cohort].controller.kind == Kind::kNode;
  return is_static ? "Pod/" + cluster.NameOf(pod) : OwnerNameOf(cluster, pod);
}

std::string UsageNameOf(std::string_view workload) {
  return fmt::format("{}.{}", Lowercase(workload.substr(0, workload.find('/'))),
                     workload.substr(workload.rfind('/') + 1));
}

const kube::WorkloadUsage* UsageOf(const Cluster& cluster, std::string_view workload) {
  const std::vector<std::string_view> parts = Split(workload, "/");
  if (parts.size() < 3) return nullptr;
  const Object* object =
      cluster.objects.Find({Kind::kWorkloadUsage, cluster.dictionary.Find(parts[1]),
                            cluster.dictionary.Find(UsageNameOf(workload))});
  return object != nullptr ? &object->As<kube::WorkloadUsage>() : nullptr;
}

double UsedAmountOf(const kube::Quantity& quantity) {
  const std::string_view text = quantity.text();
  if (text.ends_with('n') || text.ends_with('u')) {
    if (const std::optional<double> number = ParseNumber(text.substr(0, text.size() - 1)))
      return *number / (text.ends_with('n') ? 1e9 : 1e6);
  }
  return Quantity::Parse(text).ToDouble();
}

std::optional<double> MeanOf(const kube::WorkloadUsage& usage, std::string_view resource,
                             std::string_view container) {
  if (resource != "cpu" && resource != "memory") return std::nullopt;
  std::optional<double> total;
  for (const auto& each : MeasurementOf(usage, resource).containers()) {
    if (container.empty() || each.name() == container) total = total.value_or(0) + each.mean();
  }
  return total;
}

std::optional<CpuAndMemory> MeanUsageOf(const Cluster& cluster, PodId pod) {
  const kube::WorkloadUsage* usage = UsageOf(cluster, UsageOwnerOf(cluster, pod));
  if (usage == nullptr) return std::nullopt;
  const auto mean_of = [&](std::string_view resource) {
    const std::optional<double> own = MeasurementOf(*usage, resource).has_seconds()
                                          ? std::nullopt
                                          : OwnUsageOf(cluster, pod, resource);
    return own ? own : MeanOf(*usage, resource);
  };
  const std::optional<double> cpu = mean_of("cpu");
  const std::optional<double> memory = mean_of("memory");
  if (!cpu && !memory) return std::nullopt;
  return CpuAndMemory{InModelUnits(cpu.value_or(0), "cpu"),
                      InModelUnits(memory.value_or(0), "memory")};
}

std::optional<std::int64_t> PresentUsageOf(const Cluster& cluster, PodId pod, ResourceId resource) {
  const std::string_view name = resource == kCpu ? "cpu" : "memory";
  std::optional<double> used = OwnUsageOf(cluster, pod, name);
  if (!used) {
    const kube::WorkloadUsage* usage = UsageOf(cluster, UsageOwnerOf(cluster, pod));
    if (usage != nullptr) used = MeanOf(*usage, name);
  }
  return used ? std::optional(InModelUnits(*used, name)) : std::nullopt;
}

void WarnOfWeakUsage(const std::map<std::string, std::int64_t>& seconds, Notes& notes) {
  constexpr std::int64_t kSecondsInDay = 86'400;
  std::vector<std::string> momentary;
  std::vector<std::string> brief;
  for (const auto& [workload, measured] : seconds) {
    if (measured < kSecondsInDay) (measured == 0 ? momentary : brief).push_back(workload);
  }
  if (!momentary.empty()) {
    notes.Warn(
        fmt::format("The usage of {} is from one moment, which is weak evidence: it misses every "
                    "peak. --prometheus reads a history.",
                    ListOf(momentary, 2)));
  }
  if (!brief.empty()) {
    notes.Warn(fmt::format(
        "The usage of {} covers less than a day, which is weak evidence: it may miss the peak.",
        ListOf(brief, 2)));
  }
}

void WarnOfWeakUsage(const Cluster& cluster, Notes& notes) {
  std::map<std::string, std::int64_t> seconds;
  for (const Object* object : cluster.objects.OfKind(Kind::kWorkloadUsage)) {
    const auto& usage = object->As<kube::WorkloadUsage>();
    if (!usage.has_cpu() && !usage.has_memory()) continue;
    seconds[WorkloadMeasuredBy(*object)] =
        std::min((usage.has_cpu() ? usage.cpu() : usage.memory()).seconds(),
                 (usage.has_memory() ? usage.memory() : usage.cpu()).seconds());
  }
  WarnOfWeakUsage(seconds, notes);
}

}  // namespace plimsoll
