#include <map>

#include <fmt/format.h>

#include <plimsoll/api/savings/steps.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platform_advice.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>
#include <plimsoll/formats/advice/bin_packing_files.h>
#include <plimsoll/formats/advice/patches.h>

// The steps that get more pods onto each of today's nodes.
namespace plimsoll {

namespace {

// Rolls each of the workloads with `change`, in which {} is its name. A rollout that would stall,
// as for lack of room for its surge pod, is left out, and so is taken out of `workloads`.
Stage RollWhatCan(const Stage& stage, const std::vector<Change>& first, const Change& change,
                  std::vector<const Object*>& workloads) {
  constexpr int kMostRounds = 3;
  for (int round = 1;; ++round) {
    Request request = stage.request;
    request.changes = first;
    for (const Object* workload : workloads)
      request.changes.push_back({change.type, fmt::format(fmt::runtime(change.argument),
                                                          stage.cluster.NameOf(workload->key))});
    Stage after = SettleStage(stage.cluster, std::move(request));
    const auto pending = NewlyPending(stage.cluster, after.cluster);
    const auto is_stalled = [&](const Object* workload) {
      return pending.contains(stage.cluster.NameOf(workload->key));
    };
    if (round == kMostRounds || std::erase_if(workloads, is_stalled) == 0) return after;
  }
}

}  // namespace

std::vector<Step> RequestsFromUsage(const Stage& stage) {
  if (!HasUsage(stage.cluster)) return {};
  const Change change{Change::Type::kRequests, "{}=usage"};
  Request request = stage.request;
  request.changes = {{change.type, fmt::format(fmt::runtime(change.argument), "all")}};
  Step step{.kind = "requests",
            .cautions = {"A pod that needs more than was measured may be throttled or evicted."}};
  step.after = SettleStage(stage.cluster, std::move(request));
  if (const auto pending = NewlyPending(stage.cluster, step.after.cluster); !pending.empty()) {
    std::vector<const Object*> workloads = ResizedWorkloads(stage.cluster, step.after.cluster);
    const std::size_t count = workloads.size();
    std::erase_if(workloads, [&](const Object* workload) {
      return pending.contains(stage.cluster.NameOf(workload->key));
    });
    // The notes of the first try name the workloads together, and not one by one.
    Notes notes = std::move(step.after.cluster.notes);
    step.after = RollWhatCan(stage, {}, change, workloads);
    step.after.cluster.notes = std::move(notes);
    if (workloads.size() < count) {
      step.cautions.push_back(
          fmt::format("It leaves out {} whose new pods would stay pending.",
                      Counted(static_cast<int>(count - workloads.size()), "workload")));
    }
  }
  step.files = ResourcePatches(stage.cluster, step.after.cluster);
  if (step.files.empty()) return {};
  step.action = fmt::format("Set the requests of {} from their usage",
                            Counted(std::ssize(step.files) - 1, "workload"));
  return {std::move(step)};
}

std::vector<Step> TuneAutoscaler(const Stage& stage) {
  if (!HasAutoscaledGroups(stage.cluster)) return {};
  const Platform platform = OptionsOf(stage).autoscaler.configured_by;
  const std::string threshold = "scale-down-utilization-threshold";
  const std::vector<std::vector<Setting>> choices = {
      {{threshold, "0.6"}},
      {{threshold, "0.7"}},
      {{threshold, "0.7"}, {"ignore-daemonsets-utilization", "true"}}};
  std::vector<Step> steps;
  for (const std::vector<Setting>& settings : choices) {
    Request request = stage.request;
    std::vector<std::string> flags;
    std::vector<std::string> fixes;
    for (const Setting& setting : settings) {
      request.settings.push_back(setting);
      flags.push_back(fmt::format("--{}={}", setting.flag, setting.value));
      const std::optional<PlatformSetting> own = SettingOn(platform, setting);
      if (!own && platform != Platform::kNone) return steps;
      fixes.push_back(own ? own->command : flags.back());
    }
    steps.push_back({.kind = "autoscaler",
                     .action = "Set " + ListOf(flags),
                     .after = SettleStage(stage.cluster, std::move(request)),
                     .files = FixFiles(fixes),
                     .cautions = {"The autoscaler evicts pods more often from now on."}});
  }
  return steps;
}

std::vector<Step> PackNodes(const Stage& stage) {
  const Cluster& cluster = stage.cluster;
  const Platform platform = OptionsOf(stage).run.platform.value_or(Platform::kNone);
  // AKS has scheduler profiles only in preview, and a cluster's own profiles are there on purpose.
  if (platform == Platform::kAks || cluster.dictionary.Find(kPackingScheduler) ||
      !cluster.objects.OfKind(Kind::kSchedulerConfiguration).empty())
    return {};
  std::vector<const Object*> restarted;
  for (const Kind kind : {Kind::kDeployment, Kind::kStatefulSet}) {
    for (const Object* workload : cluster.objects.OfKind(kind)) {
      if (WhyItDoesNotRoll(*workload).empty()) restarted.push_back(workload);
    }
  }
  const std::map<std::string, int> pending = PendingByOwner(cluster);
  std::erase_if(restarted, [&](const Object* workload) {
    return pending.contains(cluster.NameOf(workload->key));
  });
  Stage after =
      RollWhatCan(stage, {{Change::Type::kApply, "scheduler.yaml", MostAllocatedConfiguration()}},
                  {Change::Type::kRestart, "{}"}, restarted);
  return {{.kind = "bin-packing",
           .action = "Have the scheduler fill the fullest node first, and restart the workloads",
           .after = std::move(after),
           .files = BinPackingFiles(restarted, platform),
           .cautions = {"Pods have less idle CPU to burst into."},
           .least_share = 0.01}};
}

}  // namespace plimsoll
