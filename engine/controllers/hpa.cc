#include <cmath>

#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/engine/controllers/hpa.h>
#include <plimsoll/engine/controllers/hpa_rules.h>

namespace plimsoll {
namespace {

using Hpa = kube::HorizontalPodAutoscaler;

// Utilisation is measured against the containers that keep running.
double RunningRequest(const kube::PodSpec& spec, const std::string& resource) {
  Quantities total;
  for (const kube::Container& each : spec.containers())
    AddTo(total, ToQuantities(each.resources().requests()));
  for (const kube::Container& each : spec.init_containers()) {
    if (IsSidecar(each)) AddTo(total, ToQuantities(each.resources().requests()));
  }
  return total[resource].ToDouble();
}

std::optional<double> ReportedUtilization(const Hpa& hpa, const std::string& resource) {
  for (const Hpa::Metric& metric : hpa.status().current_metrics()) {
    if (metric.resource().name() == resource &&
        metric.resource().current().has_average_utilization()) {
      return metric.resource().current().average_utilization();
    }
  }
  if (resource == "cpu" && hpa.status().has_current_cpu_utilization_percentage()) {
    return hpa.status().current_cpu_utilization_percentage();
  }
  return std::nullopt;
}

// Each metric's resource and target of utilisation, which is 0 for another kind of metric.
std::vector<std::pair<std::string, int>> UtilizationTargets(const Hpa& hpa) {
  if (hpa.spec().metrics().empty()) return {{"cpu", ImpliedCpuTarget(hpa)}};
  std::vector<std::pair<std::string, int>> targets;
  for (const Hpa::Metric& metric : hpa.spec().metrics()) {
    targets.emplace_back(metric.resource().name(),
                         metric.resource().target().average_utilization());
  }
  return targets;
}

}  // namespace

int ReplicasAfterResize(const Hpa& hpa, int replicas, const kube::PodSpec& before,
                        const kube::PodSpec& after, Notes& notes) {
  constexpr double kTolerance = 0.1;
  // Each metric proposes a count, and the highest wins. One that requests do not affect is taken to
  // be content with the present count.
  double wanted = 0;
  bool is_affected = false;
  for (const auto& [resource, target] : UtilizationTargets(hpa)) {
    const double old_request = RunningRequest(before, resource);
    const double new_request = RunningRequest(after, resource);
    const std::optional<double> utilization = ReportedUtilization(hpa, resource);
    double ratio = 1;
    if (target > 0 && new_request > 0 && utilization) {
      ratio = *utilization * old_request / new_request / target;
      is_affected |= new_request != old_request;
    } else if (target > 0 && new_request != old_request) {
      notes.Warn(fmt::format(
          "HorizontalPodAutoscaler/{}/{} reports no use of {}, so its workload keeps its replicas.",
          hpa.metadata().namespace_(), hpa.metadata().name(), resource));
    }
    wanted =
        std::max(wanted, std::abs(ratio - 1) <= kTolerance ? replicas
                                                           : std::ceil((replicas * ratio) - 1e-9));
  }
  if (!is_affected || replicas == 0) return replicas;
  notes.Assume(
      "Usage stays as it is, so an HPA that targets utilisation answers smaller requests with more "
      "replicas, and larger ones with fewer.");
  return static_cast<int>(std::max<double>({0, static_cast<double>(hpa.spec().min_replicas()),
                                            std::min<double>(wanted, hpa.spec().max_replicas())}));
}

}  // namespace plimsoll
