#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/engine/descheduler/arguments.h>
#include <plimsoll/engine/descheduler/cycle.h>
#include <plimsoll/engine/descheduler/plugins/plugins.h>
#include <plimsoll/engine/descheduler/plugins/utilization.h>

// Follows descheduler/pkg/framework/plugins/nodeutilization/lownodeutilization.go.
namespace plimsoll::deschedule {
namespace {

using LowArgs = kube::LowNodeUtilizationArgs;

void CheckTargets(const LowArgs& args) {
  for (const kube::Percentage& lower : args.thresholds()) {
    const auto& targets = args.target_thresholds();
    const auto upper = std::ranges::find(targets, lower.key(), &kube::Percentage::key);
    if (upper == targets.end() || targets.size() != args.thresholds_size()) {
      throw InputError("targetThresholds", "must name the same resources as thresholds");
    }
    if (lower.value() > upper->value() && !args.use_deviation_thresholds()) {
      throw InputError("thresholds." + lower.key(), "must not be above its target");
    }
  }
}

void CheckMetrics(const LowArgs::Metrics& metrics) {
  if (metrics.source() == "KubernetesMetrics" &&
      (metrics.metrics_server() || metrics.has_prometheus())) {
    throw InputError("metricsUtilization.source",
                     "cannot stand beside metricsServer or prometheus");
  }
  if (metrics.source() == "Prometheus" && metrics.prometheus().query().empty()) {
    throw InputError("metricsUtilization.prometheus.query", "is missing");
  }
}

// Evicts pods from nodes that are too full, while there are others that are nearly empty.
class LowNodeUtilization final : public DeschedulePlugin {
 public:
  LowNodeUtilization(const LowArgs& args, Dictionary& dictionary)
      : args_(args), scope_(EvictableNamespaces(args.evictable_namespaces(), dictionary)) {
    CheckThresholds("thresholds", args.thresholds());
    CheckThresholds("targetThresholds", args.target_thresholds());
    CheckTargets(args);
    CheckMetrics(args.metrics_utilization());
    RequireNotNegative("evictionLimits.node", args.eviction_limits().node());
  }

  Point point() const override { return Point::kBalance; }

  void Run(Cycle& cycle) override {
    if (args_.has_metrics_utilization() && !HasItsMetrics(cycle)) return;
    Utilization utilization = Measure(cycle);
    Utilization::Move move{.relieves = true};
    for (const NodeId node : cycle.nodes()) {
      if (utilization.IsUnder(node) && !cycle.snapshot().node(node).unschedulable) {
        move.destinations.push_back(node);
      } else if (utilization.Exceeded(node) != nullptr) {
        move.sources.push_back(node);
      }
    }
    if (move.sources.empty()) return cycle.Remark(utilization.NoNodeOverText());
    if (move.destinations.empty()) return cycle.Remark(utilization.NoNodeUnderText());
    if (std::ssize(move.destinations) <= args_.number_of_nodes()) {
      return cycle.Remark(fmt::format("finds {} below its thresholds, and waits for more than {}",
                                      Counted(std::ssize(move.destinations), "node"),
                                      args_.number_of_nodes()));
    }
    if (args_.eviction_limits().has_node()) move.most_per_node = args_.eviction_limits().node();
    move.may_take = [&](PodId pod) {
      return scope_.Contains(cycle.dictionary(), cycle.snapshot().cohort(pod));
    };
    move.reason = [&](NodeId source) {
      const Band& band = *utilization.Exceeded(source);
      return fmt::format("its node is at {:.3g}% of {}, above the target of {:.3g}%",
                         utilization.Percent(source, band.resource), band.name, band.upper);
    };
    utilization.Evict(std::move(move));
  }

 private:
  // Returns whether the input has the usage that `metricsUtilization` needs, and warns if not. If
  // it has, notes how a node's usage is estimated.
  bool HasItsMetrics(Cycle& cycle) const {
    const LowArgs::Metrics& metrics = args_.metrics_utilization();
    if (!metrics.metrics_server() && metrics.source() != "KubernetesMetrics") {
      cycle.Warn("is left out: its metricsUtilization is modelled only for KubernetesMetrics");
      return false;
    }
    if (!HasMeasuredUsage(cycle.snapshot().cluster())) {
      cycle.Warn(
          "is left out: its metricsUtilization needs usage, which --usage or --prometheus gives");
      return false;
    }
    cycle.notes().Assume(
        "For LowNodeUtilization, a node uses what its pods use, and nothing for its system. A pod "
        "with no usage counts with its requests.");
    return true;
  }

  Utilization Measure(Cycle& cycle) const {
    Utilization utilization(cycle);
    if (args_.has_metrics_utilization()) utilization.GoByUsage();
    for (const kube::Percentage& threshold : args_.thresholds()) {
      const std::string& name = threshold.key();
      double lower = threshold.value();
      double upper =
          std::ranges::find(args_.target_thresholds(), name, &kube::Percentage::key)->value();
      if (args_.use_deviation_thresholds()) {
        const double mean = utilization.MeanPercent(name);
        lower = std::clamp(mean - lower, 0.0, 100.0);
        upper = std::clamp(mean + upper, 0.0, 100.0);
      }
      utilization.AddBand(name, lower, upper);
    }
    return utilization;
  }

  const LowArgs& args_;
  Scope scope_;
};

}  // namespace

std::unique_ptr<DeschedulePlugin> MakeLowNodeUtilization(const PluginConfig& config,
                                                         Snapshot& snapshot) {
  return std::make_unique<LowNodeUtilization>(config.low_node_utilization(), snapshot.dictionary());
}

}  // namespace plimsoll::deschedule
