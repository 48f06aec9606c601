#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/hpa_metrics.h>
#include <plimsoll/engine/simulation/changes/usage_requests.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>
#include <plimsoll/engine/simulation/meters/workload_index.h>
#include <plimsoll/proto/usage.pb.h>

// Follows KRR's robusta_krr/strategies/simple.py.
namespace plimsoll {
namespace {

constexpr double kBytesInMebibyte = 1 << 20;
constexpr double kLeastCores = 0.01;
constexpr double kLeastBytes = 100 * kBytesInMebibyte;
constexpr double kMemoryMargin = 1.15;

// Rounds up to a millicore or a mebibyte, but not for the last digits of a floating-point number.
Quantity RoundedRequest(double amount, const std::string& resource) {
  const bool is_cpu = resource == "cpu";
  const std::int64_t steps =
      std::llround(std::ceil((is_cpu ? amount * 1000 : amount / kBytesInMebibyte) - 1e-7));
  return is_cpu ? Quantity::FromMillis(steps) : Quantity::FromUnits(steps << 20);
}

std::vector<const kube::Container*> LastingContainersOf(const kube::PodSpec& spec) {
  std::vector<const kube::Container*> containers;
  for (const kube::Container& each : spec.containers()) containers.push_back(&each);
  for (const kube::Container& each : spec.init_containers()) {
    if (IsSidecar(each)) containers.push_back(&each);
  }
  return containers;
}

// Such an HPA would answer a smaller request with more replicas.
bool TargetsShareOfRequest(const kube::HorizontalPodAutoscaler* hpa, const std::string& container,
                           const std::string& resource) {
  return hpa != nullptr && std::ranges::any_of(TargetsOf(*hpa), [&](const HpaMetric& metric) {
           return metric.source == HpaMetric::Source::kResource && metric.name == resource &&
                  metric.type == HpaMetric::Type::kUtilization &&
                  (metric.container.empty() || metric.container == container);
         });
}

}  // namespace

UsageRequests::UsageRequests(Snapshot& snapshot) : snapshot_(snapshot) {
  if (!HasUsage(snapshot.cluster()))
    throw InputError("the input has no usage; add it with --usage FILE or --prometheus URL");
}

std::string UsageRequests::WhyNotFor(const Object& workload) {
  const std::string name = snapshot_.cluster().NameOf(workload.key);
  const kube::WorkloadUsage* usage = UsageOf(snapshot_.cluster(), name);
  if (usage != nullptr &&
      (usage->has_cpu() || usage->has_memory() || !usage->recommendations().empty())) {
    return "";
  }
  unmeasured_.insert(name);
  return "has no usage of its pods in the input";
}

std::optional<double> UsageRequests::Wanted(const std::string& workload,
                                            const std::string& container, bool is_only,
                                            const std::string& resource) {
  const kube::WorkloadUsage& usage = *UsageOf(snapshot_.cluster(), workload);
  const bool is_cpu = resource == "cpu";
  for (const kube::WorkloadUsage::Recommendation& each : usage.recommendations()) {
    const bool is_given = is_cpu ? each.has_cpu() : each.has_memory();
    if (each.container() != container || !is_given) continue;
    follows_krr_report_ = true;
    return is_cpu ? each.cpu() : each.memory();
  }
  const kube::WorkloadUsage::Measurement& measurement = is_cpu ? usage.cpu() : usage.memory();
  bool has_whole_pod = false;
  for (const auto& each : measurement.containers()) {
    has_whole_pod |= each.name().empty();
    const bool is_its = each.name().empty() ? is_only : each.name() == container;
    if (!is_its) continue;
    std::int64_t& seconds =
        measured_seconds_.try_emplace(workload, measurement.seconds()).first->second;
    seconds = std::min(seconds, measurement.seconds());
    return is_cpu ? std::max(each.high(), kLeastCores)
                  : std::max(each.high() * kMemoryMargin, kLeastBytes);
  }
  (has_whole_pod ? measured_as_whole_ : partly_measured_).insert(workload);
  return std::nullopt;
}

std::map<std::string, Quantities> UsageRequests::Of(const Object& workload,
                                                    const kube::PodSpec& running) {
  const std::string name = snapshot_.cluster().NameOf(workload.key);
  Dictionary& dictionary = snapshot_.dictionary();
  const CohortId cohort = InternCohort(dictionary, PodFromTemplate(workload).metadata(), running);
  if (IsPlaceholder(dictionary, *dictionary[cohort].shape)) {
    placeholders_.insert(name);
    return {};
  }
  const kube::HorizontalPodAutoscaler* hpa = HpaOf(snapshot_, workload);
  const std::vector<const kube::Container*> own =
      LastingContainersOf(PodTemplateOf(workload).spec());
  const std::vector<const kube::Container*> all = LastingContainersOf(running);
  std::map<std::string, Quantities> changes;
  for (const kube::Container* container : all) {
    if (std::ranges::count(own, container->name(), &kube::Container::name) == 0) {
      injected_.insert(name);
      continue;
    }
    Quantities present = ToQuantities(container->resources().requests());
    for (const std::string resource : {"cpu", "memory"}) {
      if (TargetsShareOfRequest(hpa, container->name(), resource)) {
        scaled_by_hpa_.insert(name);
      } else if (const auto wanted = Wanted(name, container->name(), all.size() == 1, resource)) {
        const Quantity request = RoundedRequest(*wanted, resource);
        if (request != present[resource]) changes[container->name()][resource] = request;
      }
    }
  }
  return changes;
}

void UsageRequests::AddNotes(Notes& notes) const {
  if (follows_krr_report_) notes.Assume("Requests are those that KRR's report recommends.");
  if (!measured_seconds_.empty()) {
    notes.Assume(
        "Requests from usage follow KRR's rule: the 95th percentile of CPU in the busiest pod, and "
        "the peak of memory plus 15%, but at least 10m and 100Mi.");
  }
  WarnOfWeakUsage(measured_seconds_, notes);
  const auto note = [&](const std::set<std::string>& workloads, std::string_view what) {
    if (workloads.empty()) return;
    notes.Assume(fmt::format("{}: {}.", what, ListOf(workloads, 3)));
  };
  note(unmeasured_, "A workload with no usage keeps its requests");
  note(partly_measured_, "A container keeps its request of a resource whose usage is unknown");
  note(measured_as_whole_,
       "A pod of several containers keeps its requests if only their total usage is known, as from "
       "kubectl top without --containers");
  note(
      scaled_by_hpa_,
      "A request stays if an HPA targets a percentage of it, since the HPA would answer with other "
      "replicas");
  note(placeholders_, "A placeholder keeps its requests, since it is there to hold room");
  note(injected_, "A container that a webhook adds keeps its requests");
}

}  // namespace plimsoll
