#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platform_advice.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/config/flags.h>
#include <plimsoll/engine/autoscaling/unremovable_codes.h>
#include <plimsoll/engine/cluster_autoscaler/explain/remedy.h>
#include <plimsoll/engine/cluster_autoscaler/flags.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/utilization.h>

namespace plimsoll {
namespace {

// A platform has one minimum for all the zones of a pool, or one for their sum.
Remedy LowerGroupMinimum(const Snapshot& snapshot, Platform platform, NodeGroupId id, int nodes) {
  const NodeGroup& group = snapshot.group(id);
  const Cluster& cluster = snapshot.cluster();
  const std::string pool = PoolNameOf(cluster.dictionary, group);
  const int minimum = std::max(0, (group.totals ? PoolSizeOf(cluster, id) : group.size) - nodes);
  const int maximum = group.totals ? group.totals->max_size : group.max_size;
  Remedy remedy{.verb = "set",
                .noun = "nodes",
                .text = ResizeCommandOn(platform, cluster.dictionary, group, minimum, maximum),
                .subject = "--nodes " + pool};
  if (remedy.text.empty()) {
    remedy.text = ShellWord(fmt::format("--nodes={}:{}:{}", minimum, maximum, pool));
  } else {
    remedy.summary = fmt::format("the minimum of {} to {}", pool, minimum);
  }
  remedy.apply = [=](Snapshot& edited, AutoscalerOptions&) {
    for (const NodeGroupId zone : GroupsOfPool(edited.cluster(), id)) {
      NodeGroup lowered = edited.group(zone);
      lowered.min_size = lowered.totals ? 0 : minimum;
      if (lowered.totals) lowered.totals->min_size = minimum;
      edited.UpdateGroup(zone, std::move(lowered));
    }
  };
  remedy.for_several = [=, &snapshot](int n) {
    return LowerGroupMinimum(snapshot, platform, id, n);
  };
  return remedy;
}

// Lowers the minimums so that `nodes` nodes like `node` can go. In each of `totals`, `bounds.min`
// is the amount that remains without `node`.
Remedy LowerClusterMinimums(const Dictionary& dictionary, Platform platform,
                            const std::vector<ResourceTotal>& totals, const Node& node, int nodes) {
  Remedy remedy{.verb = "set", .noun = "totals"};
  std::vector<std::tuple<ResourceId, std::string, std::int64_t>> minimums;
  for (const ResourceTotal& total : totals) {
    const std::int64_t unit = total.resource == kMemory ? kGibibyte : 1;
    const std::int64_t use = total.UseOf(dictionary, node);
    const auto minimum = std::max<std::int64_t>(0, total.bounds.min - (use * (nodes - 1))) / unit;
    const std::string type(dictionary[total.gpu_type]);
    const std::string flag = fmt::format("{}={}{}", total.flag, type, type.empty() ? "" : ":");
    const std::string bounds = fmt::format("{}:{}", minimum, total.bounds.max / unit);
    const auto own = SettingOn(platform, {std::string(total.flag.substr(2)), bounds});
    remedy.text += remedy.text.empty() ? "" : " ";
    remedy.text += own ? own->command : ShellWord(flag + bounds);
    remedy.totals.push_back({std::string(total.flag.substr(2)),
                             type.empty() ? bounds : fmt::format("{}:{}", type, bounds)});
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
    return LowerClusterMinimums(dictionary, platform, totals, node, n);
  };
  return remedy;
}

Remedy EnableScaleDown(const Snapshot& snapshot, NodeId id) {
  return {"unlock", "node",
          fmt::format("kubectl annotate {} {}-", ShellWord("node/" + snapshot.cluster().NameOf(id)),
                      snapshot.dictionary()[kScaleDownDisabled]),
          [id](Snapshot& edited, AutoscalerOptions&) {
            SetAnnotation(edited, id, kScaleDownDisabled, Symbol());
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
          .apply = [setting](
                       Snapshot&,
                       AutoscalerOptions& options) { Apply(AutoscalerFlags(), setting, options); },
          .subject = setting.flag,
          .reach = reach,
          .setting = setting};
}

void AdaptRemedies(Platform platform, std::vector<Remedy>& remedies) {
  if (platform == Platform::kNone) return;
  std::erase_if(remedies, [&](const Remedy& remedy) {
    return remedy.setting && !SettingOn(platform, *remedy.setting);
  });
  for (Remedy& remedy : remedies) {
    const auto own = remedy.setting ? SettingOn(platform, *remedy.setting) : std::nullopt;
    if (!own) continue;
    remedy.text = own->command;
    remedy.summary = own->name;
  }
}

std::vector<Remedy> NodeRemedies(const RemedyContext& context, NodeId node,
                                 const UnremovableReason& reason) {
  const Snapshot& snapshot = context.view.snapshot;
  const Platform platform = context.options.configured_by;
  const std::string_view code = reason.code;
  if (code == unremovable::kNotUnderutilized) return CountAsUnderutilized(context, node);
  if (code == unremovable::kDisabled) return {EnableScaleDown(snapshot, node)};
  if (code == unremovable::kUnreadyDisabled) return {SetFlag("scale-down-unready-enabled", "true")};
  if (code == unremovable::kGroupAtMinimum) {
    return {LowerGroupMinimum(snapshot, platform, snapshot.node(node).group, 1)};
  }
  if (code == unremovable::kClusterAtMinimum) {
    return {LowerClusterMinimums(snapshot.dictionary(), platform,
                                 context.planner.minimums().TotalsForbidding(node),
                                 snapshot.node(node), 1)};
  }
  return {};
}

}  // namespace plimsoll
