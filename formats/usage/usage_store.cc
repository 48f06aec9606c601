#include <algorithm>
#include <iterator>
#include <memory>
#include <span>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/formats/usage/pod_metrics.h>
#include <plimsoll/formats/usage/usage_store.h>
#include <plimsoll/formats/usage/usage_summary.h>
#include <plimsoll/proto/usage.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

// Makes one series of those that are of the same container, as from files of two weeks.
void JoinSeries(std::vector<UsageSeries>& all) {
  std::ranges::stable_sort(all, {}, &UsageSeries::Key);
  for (UsageSeries& series : std::exchange(all, {})) {
    if (all.empty() || all.back().Key() != series.Key()) {
      all.push_back(std::move(series));
    } else {
      std::ranges::copy(series.points, std::back_inserter(all.back().points));
      KeepHighest(all.back().points);
    }
  }
}

}  // namespace

void UsageStore::EditUsage(const std::string& workload,
                           const std::function<void(kube::WorkloadUsage&)>& edit) {
  auto usage = std::make_shared<kube::WorkloadUsage>();
  if (const kube::WorkloadUsage* old = UsageOf(cluster_, workload)) *usage = *old;
  usage->mutable_metadata()->set_namespace_(std::string(Split(workload, "/").at(1)));
  usage->mutable_metadata()->set_name(UsageNameOf(workload));
  edit(*usage);
  StoreObject(cluster_, Kind::kWorkloadUsage, std::move(usage));
}

std::optional<PodOwners::Owner> UsageStore::OwnerOfSeries(const UsageSeries& series) {
  const bool is_total = series.pod.empty();
  if (is_total && (!series.is_history || series.resource != "cpu")) {
    has_only_totals_ = true;
    return std::nullopt;
  }
  std::optional<PodOwners::Owner> owner =
      is_total ? owners_.OfWorkload(series.namespace_name, "", series.workload)
               : owners_.OfPod(series.namespace_name, series.pod);
  const std::string name = series.namespace_name + (series.namespace_name.empty() ? "" : "/") +
                           (is_total ? series.workload : series.pod);
  if (!owner) {
    strangers_.insert(name);
    return std::nullopt;
  }
  workloads_.insert(owner->workload);
  if (owner->is_guessed) guessed_.insert(name);
  has_sure_match_ |= !owner->is_guessed;
  return owner;
}

void UsageStore::AddMoments(std::vector<UsageSeries> moments) {
  JoinSeries(moments);
  for (auto first = moments.begin(); first != moments.end();) {
    const auto last = std::find_if(first, moments.end(), [&](const UsageSeries& each) {
      return each.namespace_name != first->namespace_name || each.pod != first->pod ||
             each.resource != first->resource;
    });
    if (const std::optional<PodOwners::Owner> owner = OwnerOfSeries(*first)) {
      first->namespace_name = owner->namespace_name;
      PutPodMetrics(std::span(first, last), owner->pod, cluster_);
    }
    first = last;
  }
}

void UsageStore::AddRecommendation(const UsageRecommendation& row) {
  const std::optional<PodOwners::Owner> owner =
      owners_.OfWorkload(row.namespace_name, row.kind, row.name);
  if (!owner) {
    strangers_.insert(ObjectName(row.kind, row.namespace_name, row.name));
    return;
  }
  workloads_.insert(owner->workload);
  recommended_.insert(owner->workload);
  EditUsage(owner->workload, [&](kube::WorkloadUsage& usage) {
    EraseIf(*usage.mutable_recommendations(),
            [&](const auto& each) { return each.container() == row.container; });
    kube::WorkloadUsage::Recommendation& added = *usage.add_recommendations();
    added.set_container(row.container);
    if (row.cpu) added.set_cpu(*row.cpu);
    if (row.memory) added.set_memory(*row.memory);
  });
}

void UsageStore::Add(UsageRows rows) {
  for (const UsageRecommendation& row : rows.recommendations) AddRecommendation(row);
  std::vector<UsageSeries> moments;
  for (UsageSeries& series : rows.series) {
    if (!series.is_history) {
      moments.push_back(std::move(series));
    } else if (const std::optional<PodOwners::Owner> owner = OwnerOfSeries(series)) {
      series.namespace_name = owner->namespace_name;
      histories_[{owner->workload, series.resource}].push_back(std::move(series));
    }
  }
  AddMoments(std::move(moments));
}

void UsageStore::EndSource(const std::string& name) {
  if (workloads_.empty()) {
    throw InputError(
        strangers_.empty() && has_only_totals_
            ? "has only totals of workloads, of which only a history of CPU is of use; "
              "keep the pod and container labels"
            : fmt::format("has the usage of {}, and the cluster has no such pod or "
                          "workload; is it from another cluster?",
                          ListOf(strangers_, 2)))
        .InFile(name);
  }
  Notes& notes = cluster_.notes;
  notes.Assume(
      fmt::format("{} gives the usage of {}.", name, Counted(std::ssize(workloads_), "workload")));
  if (!guessed_.empty()) {
    notes.Assume(fmt::format(
        "Measured pods that the cluster lacks count for the workload that their name suggests: {}.",
        ListOf(guessed_, 2)));
  }
  if (!strangers_.empty()) {
    notes.Assume(
        fmt::format("The usage of {} is left out, since no workload of the cluster matches.",
                    ListOf(strangers_, 2)));
  }
  if (!guessed_.empty() && !strangers_.empty() && !has_sure_match_)
    notes.Warn(name + " has none of the cluster's own pods, and may be from another cluster.");
  workloads_.clear();
  has_sure_match_ = false;
  guessed_.clear();
  strangers_.clear();
  has_only_totals_ = false;
}

void UsageStore::StoreHistories() {
  for (auto& [key, series] : std::exchange(histories_, {})) {
    const std::string& workload = key.first;
    const bool is_cpu = key.second == "cpu";
    JoinSeries(series);
    // A total over the pods says nothing of one pod, and is not needed beside their own series.
    const auto is_total = [](const UsageSeries& each) { return each.pod.empty(); };
    const bool has_pods = !std::ranges::all_of(series, is_total);
    if (has_pods) std::erase_if(series, is_total);
    const std::span<const UsageSeries> kept = series;
    EditUsage(workload, [&](kube::WorkloadUsage& usage) {
      if (is_cpu) *usage.mutable_history() = HistoryFrom(kept);
      if (!has_pods) return;
      *(is_cpu ? usage.mutable_cpu() : usage.mutable_memory()) = MeasurementFrom(kept);
      if (!recommended_.contains(workload)) usage.clear_recommendations();
    });
  }
}

void UsageStore::StorePodMetrics() {
  Gathered moments;
  for (const Object* object : cluster_.objects.OfKind(Kind::kPodMetrics)) {
    const std::optional<PodOwners::Owner> owner =
        owners_.OfPod(object->metadata->namespace_(), object->metadata->name());
    if (!owner) continue;
    std::vector<UsageSeries> series;
    cluster_.WithinObject(*object, [&] { AddSeriesOf(object->As<kube::PodMetrics>(), series); });
    for (UsageSeries& each : series) {
      std::vector<UsageSeries>& its = moments[{owner->workload, each.resource}];
      its.push_back(std::move(each));
    }
  }
  for (const auto& entry : moments) {
    EditUsage(entry.first.first, [&](kube::WorkloadUsage& usage) {
      auto& stored = *(entry.first.second == "cpu" ? usage.mutable_cpu() : usage.mutable_memory());
      if (!stored.has_seconds()) stored = MeasurementFrom(entry.second);
    });
  }
}

}  // namespace plimsoll
