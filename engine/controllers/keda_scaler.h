#pragma once

#include <optional>
#include <vector>

#include <plimsoll/base/cron.h>
#include <plimsoll/engine/controllers/hpa_metrics.h>
#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

// What KEDA itself does for one ScaledObject.
class KedaScaler {
 public:
  // Throws InputError.
  KedaScaler(const Cluster& cluster, const Object& scaled_object);

  // The workload, which need not exist. Absent if its kind has no replicas.
  std::optional<ObjectKey> TargetIn(Dictionary& dictionary) const;

  // The replicas that the cron triggers ask for at `now`; absent if there is no such trigger.
  std::optional<int> CronReplicas(Time now) const;
  // Whether a metric of its HPA stands for a cron trigger.
  bool IsCron(const HpaMetric& metric) const;
  bool HasOtherTriggers() const { return has_events_ || has_resources_; }

  // Returns the replicas that KEDA sets. `has_work` says whether a trigger other than cron is
  // active, and is absent if that is not known.
  int Sync(int replicas, std::optional<bool> has_work, Time now);
  // When the cool-down that Sync has begun ends; kNever if the workload is not idle.
  Time idle_from() const { return idle_from_; }
  // When a cron trigger next starts or ends, or the cool-down does.
  Time NextWake(Time now) const;

 private:
  struct Cron {
    int index;  // Among the triggers.
    CronSchedule start;
    CronSchedule end;
    int replicas;
  };

  Object object_;
  std::vector<Cron> crons_;
  bool has_events_ = false;
  bool has_resources_ = false;
  Time idle_from_ = kNever;
};

// Does what KEDA does at once when a ScaledObject has been applied in place of `earlier`, which may
// be null. Throws InputError.
void ReconcileScaledObject(PodControl& control, const Object& scaled_object, const Object* earlier);

}  // namespace plimsoll
