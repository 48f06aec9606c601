#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/keda_scaler.h>
#include <plimsoll/engine/controllers/scaled_object.h>

// Follows keda/pkg/scaling/executor/scale_scaledobjects.go and keda/pkg/scalers/cron_scaler.go.
namespace plimsoll {

KedaScaler::KedaScaler(const Cluster& cluster, const Object& scaled_object)
    : object_(scaled_object) {
  const auto& triggers = SpecOfScaled(object_).triggers();
  has_events_ = triggers.empty();  // A trimmed object still has its HPA's metrics.
  for (int index = 0; index < triggers.size(); ++index) {
    const auto& cron = triggers[index].metadata();
    if (triggers[index].type() != "cron") {
      (IsResourceTrigger(triggers[index]) ? has_resources_ : has_events_) = true;
      continue;
    }
    cluster.WithinObject(object_, [&] {
      WithinField(fmt::format("spec.triggers[{}].metadata", index), [&] {
        const int replicas = ParseInteger<int>(cron.desired_replicas()).value_or(-1);
        if (replicas < 0) throw InputError("desiredReplicas", "must be a count of replicas");
        crons_.push_back(
            {index,
             WithinField("start", [&] { return CronSchedule(cron.start(), cron.timezone()); }),
             WithinField("end", [&] { return CronSchedule(cron.end(), cron.timezone()); }),
             replicas});
      });
    });
  }
}

std::optional<ObjectKey> KedaScaler::TargetIn(Dictionary& dictionary) const {
  return WorkloadKeyOf(ScaleTargetRefOf(object_), object_.key.namespace_name, dictionary);
}

std::optional<int> KedaScaler::CronReplicas(Time now) const {
  std::optional<int> most;
  for (const Cron& cron : crons_) {
    const bool is_active = cron.end.After(now) < cron.start.After(now);
    most = std::max(most.value_or(0), is_active ? cron.replicas : 0);
  }
  return most;
}

bool KedaScaler::IsCron(const HpaMetric& metric) const {
  return std::ranges::any_of(crons_, [&](const Cron& cron) {
    return metric.name.starts_with(MetricPrefixOf(cron.index));
  });
}

int KedaScaler::Sync(int replicas, std::optional<bool> has_work, Time now) {
  if (IsPaused(object_)) return PausedReplicasOf(object_).value_or(replicas);
  const kube::ScaledObject::Spec& spec = SpecOfScaled(object_);
  const int least = std::max(1, spec.min_replica_count());
  const bool can_idle = (spec.min_replica_count() == 0 || spec.has_idle_replica_count()) &&
                        (has_events_ || !crons_.empty());
  if (!can_idle || CronReplicas(now).value_or(0) > 0 ||
      (has_events_ && has_work.value_or(replicas > 0))) {
    idle_from_ = kNever;
    return replicas == 0 ? least : replicas;
  }
  idle_from_ = std::min(idle_from_, now + std::chrono::seconds(spec.cooldown_period()));
  return now >= idle_from_ ? 0 : replicas;
}

Time KedaScaler::NextWake(Time now) const {
  Time next = idle_from_ > now ? idle_from_ : kNever;
  for (const Cron& cron : crons_)
    next = std::min({next, cron.start.After(now), cron.end.After(now)});
  return next;
}

void ReconcileScaledObject(PodControl& control, const Object& scaled_object,
                           const Object* earlier) {
  Snapshot& snapshot = control.snapshot();
  KedaScaler scaler(snapshot.cluster(), scaled_object);
  StoreHpaOf(snapshot, scaled_object, earlier);
  const std::optional<ObjectKey> key = scaler.TargetIn(snapshot.dictionary());
  const Workload* workload = key ? snapshot.objects().FindModel<Workload>(*key) : nullptr;
  if (!key || workload == nullptr) {
    snapshot.notes().Warn(
        fmt::format("{} scales nothing, because its target is not in the input or is of a kind "
                    "that is not modelled.",
                    snapshot.cluster().NameOf(scaled_object.key)));
    return;
  }
  int replicas = scaler.Sync(workload->replicas, std::nullopt, control.now());
  if (const Time idle_from = scaler.idle_from();
      replicas > 0 && idle_from != kNever && control.HasWaitedUntil(idle_from, *key)) {
    replicas = 0;
    snapshot.notes().Assume(
        fmt::format("No cron trigger of {} is active at present (--now), so {} goes to zero.",
                    snapshot.cluster().NameOf(scaled_object.key), snapshot.cluster().NameOf(*key)));
  }
  const int by_cron = std::min(scaler.CronReplicas(control.now()).value_or(0),
                               SpecOfScaled(scaled_object).max_replica_count());
  if (!IsPaused(scaled_object)) replicas = std::max(replicas, by_cron);
  snapshot.SetReplicas(*key, replicas);
  control.Touch(*key);
}

}  // namespace plimsoll
