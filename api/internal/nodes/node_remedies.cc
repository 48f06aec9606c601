#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include <plimsoll/api/internal/nodes/remedy.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/stay_reasons.h>
#include <plimsoll/config/flags.h>

namespace plimsoll {
namespace {

Remedy LowerGroupMinimum(const Snapshot& snapshot, NodeGroupId id, int nodes) {
  const NodeGroup& group = snapshot.group(id);
  const int minimum = std::max(0, group.size - nodes);
  return {.verb = "set",
          .noun = "nodes",
          .text = ShellWord(fmt::format("--nodes={}:{}:{}", minimum, group.max_size, group.name)),
          .apply =
              [=](Snapshot& edited, AutoscalerOptions&) {
                NodeGroup lowered = edited.group(id);
                lowered.min_size = minimum;
                edited.UpdateGroup(id, std::move(lowered));
              },
          .subject = "--nodes " + group.name,
          .for_several = [&snapshot, id](int n) { return LowerGroupMinimum(snapshot, id, n); }};
}

// Each of `totals` has for its minimum what is left without `node`.
Remedy LowerClusterMinimums(const Dictionary& dictionary, const std::vector<ResourceTotal>& totals,
                            const Node& node, int nodes) {
  Remedy remedy{.verb = "set", .noun = "totals"};
  std::vector<std::tuple<ResourceId, std::string, std::int64_t>> minimums;
  for (const ResourceTotal& total : totals) {
    const std::int64_t unit = total.resource == kMemory ? kGibibyte : 1;
    const std::int64_t use = total.UseOf(dictionary, node);
    const auto minimum = std::max<std::int64_t>(0, total.bounds.min - (use * (nodes - 1))) / unit;
    const std::string type(dictionary[total.gpu_type]);
    const std::string flag = fmt::format("{}={}{}", total.flag, type, type.empty() ? "" : ":");
    remedy.text += remedy.text.empty() ? "" : " ";
    remedy.text += ShellWord(fmt::format("{}{}:{}", flag, minimum, total.bounds.max / unit));
    remedy.subject += flag;
    remedy.reach += static_cast<double>(use);
    minimums.emplace_back(total.resource, type, minimum);
  }
  remedy.apply = [minimums](Snapshot&, AutoscalerOptions& options) {
    for (const auto& [resource, type, minimum] : minimums) {
      if (resource == kCpu) options.cores_total.min = minimum;
      if (resource == kMemory) options.memory_total_gib.min = minimum;
      for (NamedBounds& each : options.gpu_totals) {
        if (resource == kGpu && each.name == type) each.bounds.min = minimum;
      }
    }
  };
  remedy.for_several = [=, &dictionary](int n) {
    return LowerClusterMinimums(dictionary, totals, node, n);
  };
  return remedy;
}

Remedy EnableScaleDown(const Snapshot& snapshot, NodeId id) {
  return {"unlock", "node",
          fmt::format("kubectl annotate {} {}-", ShellWord("node/" + snapshot.cluster().NameOf(id)),
                      snapshot.dictionary()[kScaleDownDisabled]),
          [id](Snapshot& edited, AutoscalerOptions&) {
            Node node = edited.node(id);
            LabelSet annotations = edited.dictionary()[node.annotations];
            annotations.Erase(kScaleDownDisabled);
            node.annotations = edited.dictionary().Intern(std::move(annotations));
            edited.UpdateNode(id, node);
          }};
}

Remedy RaiseThreshold(const Snapshot& snapshot, NodeGroupId id, bool of_gpus, double threshold) {
  using Overrides = NodeGroup::Overrides;
  const auto own =
      of_gpus ? &Overrides::gpu_utilization_threshold : &Overrides::utilization_threshold;
  if (!id || !(snapshot.group(id).overrides.*own)) {
    return SetFlag(
        of_gpus ? "scale-down-gpu-utilization-threshold" : "scale-down-utilization-threshold",
        fmt::format("{}", threshold), threshold);
  }
  const std::string option = fmt::format("NodeGroup {}: options.scaleDown{}UtilizationThreshold",
                                         snapshot.group(id).name, of_gpus ? "Gpu" : "");
  return {.verb = "raise the threshold of",
          .noun = "node group",
          .text = fmt::format("# {}: {}", option, threshold),
          .apply =
              [=](Snapshot& edited, AutoscalerOptions&) {
                NodeGroup raised = edited.group(id);
                raised.overrides.*own = threshold;
                edited.UpdateGroup(id, std::move(raised));
              },
          .subject = option,
          .reach = threshold};
}

std::vector<Remedy> CountAsUnderutilized(const RemedyContext& context, NodeId node) {
  const Snapshot& snapshot = context.view.snapshot;
  const auto measure = [&](const ScaleDownOptions& options) {
    return UtilizationOf(snapshot, node, options, context.view.now);
  };
  std::vector<Remedy> remedies;
  for (const auto& [flag, option] :
       {std::pair("ignore-daemonsets-utilization",
                  &ScaleDownOptions::ignore_daemon_sets_utilization),
        std::pair("ignore-mirror-pods-utilization",
                  &ScaleDownOptions::ignore_mirror_pods_utilization)}) {
    ScaleDownOptions ignoring = context.options.scale_down;
    ignoring.*option = true;
    if (measure(ignoring).IsLow(context.options.rules)) remedies.push_back(SetFlag(flag, "true"));
  }
  constexpr double kSteps = 20;
  const Utilization utilization = measure(context.options.scale_down);
  const double threshold = std::floor((utilization.share * kSteps) + 1 + 1e-9) / kSteps;
  if (threshold <= 1) {
    remedies.push_back(RaiseThreshold(snapshot, snapshot.node(node).group,
                                      utilization.resource == kGpu, threshold));
  }
  return remedies;
}

}  // namespace

Remedy SetFlag(std::string_view flag, const std::string& value, double reach) {
  const Setting setting{std::string(flag), value};
  return {.verb = "set",
          .noun = flag,
          .text = ShellWord(fmt::format("--{}{}", flag, value == "true" ? "" : "=" + value)),
          .apply =
              [setting](Snapshot&, AutoscalerOptions& options) {
                Options all{.autoscaler = std::move(options)};
                Apply(setting, all);
                options = std::move(all.autoscaler);
              },
          .subject = setting.flag,
          .reach = reach};
}

std::vector<Remedy> NodeRemedies(const RemedyContext& context, NodeId node,
                                 const Blocker& blocker) {
  const Snapshot& snapshot = context.view.snapshot;
  const std::string_view reason = blocker.reason;
  if (reason == stays::kNotUnderutilized) return CountAsUnderutilized(context, node);
  if (reason == stays::kDisabled) return {EnableScaleDown(snapshot, node)};
  if (reason == stays::kUnreadyDisabled) return {SetFlag("scale-down-unready-enabled", "true")};
  if (reason == stays::kGroupAtMinimum) {
    return {LowerGroupMinimum(snapshot, snapshot.node(node).group, 1)};
  }
  if (reason == stays::kClusterAtMinimum) {
    return {LowerClusterMinimums(snapshot.dictionary(),
                                 context.judge.minimums().TotalsForbidding(node),
                                 snapshot.node(node), 1)};
  }
  return {};
}

}  // namespace plimsoll
