#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/hpa.h>
#include <plimsoll/engine/controllers/keda_scaler.h>
#include <plimsoll/engine/controllers/pod_control.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/engine/controllers/untimed_hpas.h>

namespace plimsoll {
namespace {

struct ActivePods {
  PodCounts ready;
  int unready = 0;
  bool has_pending = false;
};

std::map<ObjectKey, ActivePods> ActivePodsByWorkload(const Snapshot& snapshot) {
  std::map<ObjectKey, ActivePods> all;
  for (const CohortId cohort : snapshot.dictionary().cohorts()) {
    const Census::Headcount count = snapshot.census().HeadcountOf(cohort);
    const Object* workload =
        count.active > 0 ? WorkloadOf(snapshot.cluster(), snapshot.dictionary()[cohort]) : nullptr;
    if (workload == nullptr) continue;
    ActivePods& pods = all[workload->key];
    if (count.available > 0) pods.ready[cohort] = count.available;
    pods.unready += count.active - count.available;
  }
  for (const PodId pod : snapshot.pending_pods()) {
    if (const Object* workload = WorkloadOf(snapshot.cluster(), snapshot.cohort(pod)))
      all[workload->key].has_pending = true;
  }
  return all;
}

// -1 if the workload does not exist.
int ReplicasOf(const Snapshot& snapshot, const ObjectKey& key) {
  const auto* workload = snapshot.objects().FindModel<Workload>(key);
  return workload != nullptr ? workload->replicas : -1;
}

std::pair<int, int> BoundsOf(const kube::HorizontalPodAutoscaler& hpa) {
  return {hpa.spec().min_replicas(), hpa.spec().max_replicas()};
}

// The part of `behavior` that decides where an HPA comes to rest. The rest only sets its pace.
auto DirectionsOf(const kube::HorizontalPodAutoscaler& hpa) {
  const auto of = [](const kube::HorizontalPodAutoscaler::Rules& rules) {
    return std::pair(rules.select_policy() == "Disabled", rules.tolerance().text());
  };
  return std::pair(of(hpa.spec().behavior().scale_up()), of(hpa.spec().behavior().scale_down()));
}

// Scales `reading` to another number of replicas, which share the same load.
HpaReading SpreadOver(int replicas, HpaReading reading) {
  const int ready = std::max(replicas - reading.unready, std::min(replicas, reading.ready));
  for (HpaReading::Metric& metric : reading.metrics) {
    if (metric.requested && reading.ready > 0)
      *metric.requested *= static_cast<double>(ready) / reading.ready;
  }
  reading.replicas = replicas;
  reading.ready = ready;
  reading.unready = replicas - ready;
  return reading;
}

std::vector<HpaMetric> CurrentValuesIn(const HpaReading& reading) {
  using enum HpaMetric::Type;
  std::vector<HpaMetric> values;
  for (const auto& [target, total, requested] : reading.metrics) {
    if (!total || reading.ready == 0) continue;
    const auto append = [&, &target = target](HpaMetric::Type type, double value) {
      values.push_back({target->source, target->name, target->container, type, std::floor(value)});
    };
    target->type == kValue ? append(kValue, *total) : append(kAverageValue, *total / reading.ready);
    if (requested.value_or(0) > 0)
      append(kUtilization, UtilizationOf(*total, requested.value_or(1)));
  }
  return values;
}

// KEDA renames a metric when its trigger moves, so the names in `usage` may be out of date.
void TakeExternalValues(const kube::HorizontalPodAutoscaler& hpa, ReportedUsage& usage) {
  const auto is_external = [](const HpaMetric& each) {
    return each.source == HpaMetric::Source::kExternal;
  };
  std::erase_if(usage.status, is_external);
  std::ranges::copy_if(CurrentValuesOf(hpa), std::back_inserter(usage.status), is_external);
}

}  // namespace

UntimedHpas::UntimedHpas(PodControl& control, const ControllerOptions& options)
    : control_(control),
      snapshot_(control.snapshot()),
      options_(options),
      requests_(snapshot_.dictionary()) {}

void UntimedHpas::AddBaselines(bool are_new) {
  std::optional<std::map<ObjectKey, ActivePods>> all_pods;
  for (const Object* object : snapshot_.objects().OfKind(Kind::kHorizontalPodAutoscaler)) {
    const std::optional<ObjectKey> workload = ScaleTargetOf(*object, snapshot_.dictionary());
    const int replicas = workload ? ReplicasOf(snapshot_, *workload) : -1;
    if (!workload || replicas < 0) continue;
    const auto [entry, is_added] = baselines_->try_emplace(*workload);
    Baseline& baseline = entry->second;
    baseline.hpa = object->key;
    if (!is_added) continue;

    if (!all_pods) all_pods = ActivePodsByWorkload(snapshot_);
    const ActivePods& pods = (*all_pods)[*workload];
    const int ready = CountOf(pods.ready);
    baseline.replicas = replicas;
    baseline.old_replicas = are_new ? ready + pods.unready : replicas;
    baseline.usage = {
        .workload = *workload,
        .ready = pods.ready,
        .pod_count = std::max(baseline.old_replicas - pods.unready, std::min(ready, 1))};
    if (are_new) continue;
    baseline.old = std::static_pointer_cast<const kube::HorizontalPodAutoscaler>(object->message);
    baseline.usage.status = CurrentValuesOf(*baseline.old);
    if (ready + pods.unready == 0 && replicas > 0 && !baseline.usage.status.empty()) {
      // The input leaves out the pods that the status was measured on.
      const Object& owner = *snapshot_.objects().Find(*workload);
      baseline.usage.ready[TemplateCohort(snapshot_.cluster(), snapshot_.dictionary(), owner)] =
          replicas;
    }
  }
}

void UntimedHpas::Observe() {
  std::erase_if(*baselines_, [&](const auto& entry) {
    return ReplicasOf(snapshot_, entry.first) != entry.second.replicas;
  });
  AddBaselines(/*are_new=*/false);
}

void UntimedHpas::Rescale(Baseline& baseline, int replicas) {
  snapshot_.SetReplicas(baseline.usage.workload, baseline.replicas = replicas);
  control_.Touch(baseline.usage.workload);
}

void UntimedHpas::NoteScale(const ObjectKey& workload, std::optional<double> factor) {
  const auto entry = baselines_->find(workload);
  if (entry == baselines_->end()) return;
  if (!factor) {
    baselines_->erase(entry);
    return;
  }
  Baseline& baseline = entry->second;
  const int replicas = ReplicasOf(snapshot_, workload);
  const int old_replicas = baseline.old_replicas == baseline.replicas
                               ? replicas
                               : static_cast<int>(std::min<double>(
                                     std::round(*factor * baseline.old_replicas), limits::kPods));
  baseline.usage.pod_count =
      std::max(1, baseline.usage.pod_count + old_replicas - baseline.old_replicas);
  baseline.old_replicas = old_replicas;
  baseline.replicas = replicas;
}

void UntimedHpas::NoteManifests() {
  AddBaselines(/*are_new=*/true);
  for (auto& [workload, baseline] : *baselines_) {
    const Object* object = snapshot_.objects().Find(baseline.hpa);
    const int replicas = ReplicasOf(snapshot_, workload);
    const bool was_set = std::exchange(baseline.replicas, replicas) != replicas;
    if (object == nullptr || replicas <= 0) continue;
    const auto& hpa = object->As<kube::HorizontalPodAutoscaler>();
    const std::string name = snapshot_.cluster().NameOf(workload);
    const Object* scaled = ScaledObjectOf(snapshot_, baseline.hpa);
    if (scaled != nullptr) TakeExternalValues(hpa, baseline.usage);
    const bool is_by_cron =
        scaled != nullptr &&
        KedaScaler(snapshot_.cluster(), *scaled).CronReplicas(control_.now()) >= replicas;
    if (was_set && !is_by_cron) {
      snapshot_.notes().Warn(fmt::format(
          "{} has an HPA, but applying its manifest takes it from {} to {} until the HPA acts.",
          name, baseline.old_replicas, Counted(replicas, "replica")));
    }
    const int bounded = WithinBounds(hpa, replicas);
    const bool has_same_bounds = baseline.old && BoundsOf(*baseline.old) == BoundsOf(hpa);
    if (bounded == replicas || (has_same_bounds && !was_set)) continue;
    Rescale(baseline, bounded);
    if (baseline.usage.ready.empty()) {
      snapshot_.notes().Assume(fmt::format("{} runs its HPA's {} of {}.", name,
                                           bounded > replicas ? "minimum" : "maximum",
                                           Counted(bounded, "replica")));
    }
  }
}

bool UntimedHpas::HasMoved(const Baseline& baseline, const kube::HorizontalPodAutoscaler& hpa,
                           const PodCounts& ready) {
  if (!baseline.old || baseline.replicas != baseline.old_replicas) return true;
  const kube::HorizontalPodAutoscaler& old = *baseline.old;
  const std::vector<HpaMetric> targets = TargetsOf(hpa);
  if (targets != TargetsOf(old) || DirectionsOf(hpa) != DirectionsOf(old)) return true;
  // A bound matters only if it has been holding the workload.
  const auto [low, high] = BoundsOf(hpa);
  const auto [old_low, old_high] = BoundsOf(old);
  if ((low < old_low && baseline.replicas <= old_low) ||
      (high > old_high && baseline.replicas >= old_high))
    return true;

  return std::ranges::any_of(targets, [&](const HpaMetric& target) {
    if (target.type != HpaMetric::Type::kUtilization) return false;
    const auto mean_of = [&](const PodCounts& pods) {
      return std::round(requests_.TotalOf(pods, target).value_or(0) / CountOf(pods));
    };
    return mean_of(ready) != mean_of(baseline.usage.ready);
  });
}

int UntimedHpas::Settle(const Baseline& baseline, const Object& hpa, const PodCounts& ready,
                        int unready) {
  const std::string name = snapshot_.cluster().NameOf(hpa.key);
  const std::vector<HpaMetric> targets = TargetsOf(hpa.As<kube::HorizontalPodAutoscaler>());
  HpaReading first{.ready = CountOf(ready), .unready = unready};
  std::optional<KedaScaler> keda;
  if (const Object* scaled = ScaledObjectOf(snapshot_, hpa.key))
    keda.emplace(snapshot_.cluster(), *scaled);
  for (const HpaMetric& target : targets) {
    HpaReading::Metric& metric = first.metrics.emplace_back();
    metric = {&target, baseline.usage.TotalOf(target, snapshot_, requests_)};
    if (keda && keda->IsCron(target))
      metric.total = keda->CronReplicas(control_.now()).value_or(0) * target.value;
    if (target.type == HpaMetric::Type::kUtilization)
      metric.requested = requests_.TotalOf(ready, target);
    if (target.type == HpaMetric::Type::kUtilization && !metric.requested) {
      snapshot_.notes().Warn(
          MissingRequestWarning(snapshot_.cluster().NameOf(baseline.usage.workload), target));
    } else if (!metric.total) {
      snapshot_.notes().Warn(
          fmt::format("Neither the status of {} nor PodMetrics say how much {} is used, so that "
                      "metric is left out, and the HPA cannot scale down.",
                      name, target.name));
    }
  }
  const auto read = [&](int replicas) {
    HpaReading reading = SpreadOver(replicas, first);
    for (HpaReading::Metric& metric : reading.metrics) {
      // The HPA's formula takes a Value, such as a latency, to fall as pods are added.
      if (metric.total && metric.target->type == HpaMetric::Type::kValue && reading.ready > 0) {
        *metric.total *= static_cast<double>(baseline.usage.pod_count) / reading.ready;
      }
    }
    return reading;
  };
  const int replicas =
      ReplicasAtRest(hpa.As<kube::HorizontalPodAutoscaler>(), baseline.replicas, read, options_);
  Edit<kube::HorizontalPodAutoscaler>(snapshot_, hpa, [&](kube::HorizontalPodAutoscaler& edited) {
    SetCurrentValues(CurrentValuesIn(read(replicas)), edited);
  });
  return replicas;
}

bool UntimedHpas::RunOnce(Scope scope) {
  // New replicas may have other requests than the first pods, so an HPA looks again. This limit
  // stops one that would flap.
  constexpr int kMostRescales = 8;
  if (baselines_->empty()) return false;
  std::map<ObjectKey, ActivePods> all_pods = ActivePodsByWorkload(snapshot_);
  bool has_rescaled = false;
  std::vector<std::string> outcomes;
  for (auto entry = baselines_->begin(); entry != baselines_->end();) {
    auto& [workload, baseline] = *entry;
    const ActivePods& pods = all_pods[workload];
    if (pods.has_pending && scope == Scope::kWithoutPendingPods) {
      ++entry;
      continue;
    }
    const Object* hpa = snapshot_.objects().Find(baseline.hpa);
    const bool acts = hpa != nullptr && ScaleTargetOf(*hpa, snapshot_.dictionary()) == workload &&
                      ReplicasOf(snapshot_, workload) == baseline.replicas && !pods.ready.empty() &&
                      !baseline.usage.ready.empty() &&
                      (baseline.rescales > 0 ||
                       HasMoved(baseline, hpa->As<kube::HorizontalPodAutoscaler>(), pods.ready));
    const int replicas =
        acts ? Settle(baseline, *hpa, pods.ready, pods.unready) : baseline.replicas;
    if (replicas != baseline.replicas && baseline.rescales++ < kMostRescales) {
      Rescale(baseline, replicas);
      has_rescaled = true;
      ++entry;
      continue;
    }
    if (acts && baseline.replicas != baseline.old_replicas) {
      outcomes.push_back(fmt::format("{} from {} to {}", snapshot_.cluster().NameOf(workload),
                                     baseline.old_replicas, baseline.replicas));
    }
    entry = baselines_->erase(entry);
  }
  if (!outcomes.empty()) {
    snapshot_.notes().Assume(fmt::format(
        "Total usage stays as it is, so HPAs change the replicas of {}.", ListOf(outcomes)));
  }
  return has_rescaled;
}

}  // namespace plimsoll
