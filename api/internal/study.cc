#include <map>

#include <fmt/core.h>

#include <plimsoll/api/internal/audit.h>
#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/api/internal/settings.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/cluster/groups/discovery.h>
#include <plimsoll/formats/manifests.h>

namespace plimsoll {
namespace {

Options Configure(Cluster& cluster, const Request& request, std::span<const LoadedChange> changes) {
  ApplyConfiguration(changes, cluster);
  Options options = ResolveOptions(cluster, request.settings);
  options.stop = request.stop;
  LoadCatalogs(options, cluster);
  DiscoverNodeGroups(cluster, options.node_groups, ReportedGroups(cluster, options.autoscaler));
  return options;
}

}  // namespace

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

Study::Study(Cluster cluster, const Request& request, std::span<const LoadedChange> changes)
    : request_(request),
      changes_(changes),
      options_(Configure(cluster, request, changes)),
      snapshot_(std::move(cluster)),
      cloud_(snapshot_) {
  AuditCluster(snapshot_, options_);
}

Study::Study(const Study& original)
    : request_(original.request_),
      options_(original.options_),
      snapshot_(original.snapshot_.cluster()),
      cloud_(snapshot_) {
  cloud_.ShareOutagesOf(original.cloud_);
}

Scheduler& Study::scheduler() {
  return scheduler_ ? *scheduler_ : scheduler_.emplace(snapshot_, options_.seed, request_.plugins);
}

Autoscaler& Study::autoscaler() {
  if (autoscaler_) return *autoscaler_;
  NoteAutoscalerSettings(options_, snapshot_.notes());
  return autoscaler_.emplace(
      snapshot_, cloud_, options_,
      PrioritiesOf(snapshot_.cluster(), options_.autoscaler, snapshot_.notes()), request_.plugins);
}

Planner& Study::planner() {
  if (planner_) return *planner_;
  // What it makes is as old as the dump, and so old enough for the autoscaler to heed.
  return planner_.emplace(snapshot_, scheduler(), autoscaler(), cloud_, options_, now() - kDumpAge,
                          request_.plugins.admission);
}

bool Study::MakeChanges() {
  for (const LoadedChange& change : changes_) MakeChange(change, planner());
  if (!changes_.empty()) planner().RunControllers();
  return !changes_.empty();
}

Price Study::Noted(Price price) {
  const Rates& rates = options_.rates;
  if (price.estimated) {
    snapshot_.notes().Assume(fmt::format(
        "Prices marked ~ are estimates: ${} a core, ${} a GiB and ${} a GPU an hour, and {} times "
        "that for spot (--rates).",
        rates.core, rates.gibibyte, rates.gpu, rates.spot_factor));
  }
  return price;
}

Price Study::HourlyCostOf(std::span<const NodeId> nodes) {
  Price total;
  for (const NodeId node : nodes) {
    total += PriceOf(snapshot_.cluster(), snapshot_.node(node), options_.rates);
  }
  return Noted(total);
}

Price Study::PriceOfNewNode(NodeGroupId group) {
  return Noted(PriceOf(snapshot_.cluster(), cloud_.ExpectedOf(group), options_.rates));
}

std::vector<std::string> Study::ScaleUpOutlook(const PodList& pods, Time now,
                                               std::vector<std::vector<Prospect>>* prospects) {
  std::vector<std::vector<Prospect>> assessed = autoscaler().Assess(now, pods);
  std::vector<std::string> outlook;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    outlook.push_back(WhyOverlooked(snapshot_, pods[i], options_.autoscaler));
    if (outlook.back().empty()) {
      outlook.back() = BestProspectText(snapshot_, assessed[i]);
    } else {
      assessed[i].clear();
    }
  }
  if (prospects != nullptr) *prospects = std::move(assessed);
  return outlook;
}

results::Resize ResizeOf(const NodeGroup& group, int from, Price cost_change) {
  results::Resize row;
  row.set_node_group(group.name);
  row.set_from(from);
  row.set_to(group.size);
  row.set_max_size(group.max_size);
  row.set_max_size_assumed(group.max_is_assumed);
  row.set_hourly_cost_change(cost_change.hourly);
  row.set_cost_estimated(cost_change.estimated);
  return row;
}

Representatives::Representatives(const Snapshot& snapshot, const PodList& all) {
  std::map<CohortId, std::size_t> by_cohort;
  for (const PodId id : all) {
    place_of.push_back(IsLikeItsCohort(snapshot, id)
                           ? by_cohort.emplace(snapshot.pod(id).cohort, pods.size()).first->second
                           : pods.size());
    if (place_of.back() == pods.size()) pods.push_back(id);
  }
}

}  // namespace plimsoll
