#pragma once

#include <span>
#include <vector>

#include <plimsoll/analysis/context.h>
#include <plimsoll/api/api.h>

// Helpers that the commands share. They all throw InputError. This header is not installed.
namespace plimsoll {

// A request's changes, with their manifests read.
std::vector<LoadedChange> LoadChanges(const Request& request);

// Resolves the options, reads the files that they name, and finds the pools. It applies only the
// changes that configure a component, because those must exist before the component does. `changes`
// must outlive the result.
AnalysisContext ContextOf(Cluster cluster, const Request& request,
                          std::span<const LoadedChange> changes, bool skips_idle_loops = true);

// A request with only what finding the pools needs: the plugins and --node-group-label.
Request GroupingOnly(const Request& request);

// For a run on a cluster that already has the request's catalogs, which may take long to read.
Request WithoutCatalogs(Request request);

// The value of --seed.
std::uint64_t SeedOf(const std::vector<Setting>& settings);

// Returns `base` with the objects of `over`, which win where they have the same name.
Cluster Overlaid(Cluster base, const Cluster& over);

// Ends the context, and adds its notes to the result.
template <typename Result>
Answer<Result> AnswerOf(AnalysisContext& context, Result result) {
  context.snapshot().notes().CopyTo(result);
  return {std::move(result), std::move(context).Release()};
}

// Runs one plan, without the baseline run that Plan compares it with. Unless `limits` is null, it
// receives PlanRun::limits.
Answer<results::Plan> PlanOnce(Cluster cluster, const Request& request,
                               std::span<const LoadedChange> changes,
                               std::vector<RaisableLimit>* limits = nullptr);

}  // namespace plimsoll
