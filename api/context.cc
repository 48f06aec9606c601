#include <plimsoll/analysis/plan.h>
#include <plimsoll/api/catalogs.h>
#include <plimsoll/api/context.h>
#include <plimsoll/api/policies.h>
#include <plimsoll/engine/assembly/assembly.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/formats/autoscaler_config_maps.h>
#include <plimsoll/formats/manifests.h>
#include <plimsoll/formats/save.h>

namespace plimsoll {

std::vector<LoadedChange> LoadChanges(const Request& request) {
  std::vector<LoadedChange> loaded;
  for (const Change& change : request.changes) {
    loaded.push_back({change, request.reading.default_namespace});
    if (change.type == Change::Type::kApply) {
      loaded.back().manifests = ReadManifests(change, request.reading);
    }
  }
  return loaded;
}

AnalysisContext ContextOf(Cluster cluster, const Request& request,
                          std::span<const LoadedChange> changes, bool skips_idle_loops) {
  ApplyConfiguration(changes, cluster);
  Request resolved = request;
  if (const Policy policy = TakePolicy(resolved); policy.nodes || policy.replicas)
    throw InputError("--policy", "a policy that decides for itself needs a scenario to run in");
  Options options = ResolveOptions(cluster, resolved.settings);
  options.run.stop = request.stop;
  options.run.skips_idle_loops = skips_idle_loops;
  LoadCatalogs(options, cluster);
  ReadAutoscalerConfigMaps(cluster, options.autoscaler);
  Components components = Assemble(cluster, std::move(options), request.plugins);
  return {std::move(cluster), std::move(components), changes, request.reading.default_namespace};
}

Answer<results::Plan> PlanOnce(Cluster cluster, const Request& request,
                               std::span<const LoadedChange> changes,
                               std::vector<RaisableLimit>* limits) {
  AnalysisContext context = ContextOf(std::move(cluster), request, changes);
  PlanRun run = RunPlan(context);
  if (limits != nullptr) *limits = std::move(run.limits);
  return AnswerOf(context, std::move(run.result));
}

std::uint64_t SeedOf(const std::vector<Setting>& settings) {
  Options options;
  for (const Setting& each : settings) {
    if (each.flag == "seed") Apply(each, options);
  }
  return options.run.seed;
}

Cluster Overlaid(Cluster base, const Cluster& over) {
  const auto is_there = [&](const KindInfo& each) {
    return !over.objects.OfKind(each.kind).empty();
  };
  if (over.nodes.empty() && over.pods.empty() && std::ranges::none_of(Kinds(), is_there))
    return base;
  std::string json;
  WriteCluster(
      over, TextFormat::kJson, [&](std::string_view bytes) { json += bytes; }, Redaction::kNone);
  return LoadCluster({.texts = {std::move(json)}}, {.threads = 1}, std::move(base));
}

Request GroupingOnly(const Request& request) {
  Request grouping{.settings = request.settings, .plugins = request.plugins};
  std::erase_if(grouping.settings,
                [](const Setting& each) { return each.flag != "node-group-label"; });
  return grouping;
}

Request WithoutCatalogs(Request request) {
  std::erase_if(request.settings, [](const Setting& each) { return each.flag == "catalog"; });
  return request;
}

}  // namespace plimsoll
