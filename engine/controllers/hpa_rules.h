#pragma once

#include <deque>
#include <optional>

#include <plimsoll/base/time.h>
#include <plimsoll/config/options.h>
#include <plimsoll/proto/workload.pb.h>

// The HorizontalPodAutoscaler, as kube-controller-manager 1.34 runs it.
namespace plimsoll {

// What it sees of its workload. The ready pods share the load evenly.
struct HpaReading {
  int replicas = 0;
  int ready = 0;
  int unready = 0;
  std::optional<double> load;        // What a custom or external metric reports, for all pods.
  std::optional<double> cpu_millis;  // Used, by all pods.
  double ready_cpu_millis = 0;       // Requested.
};

// One HPA, with its memory of what it has recommended and done. It need not be asked at every sync:
// its last recommendation is taken to have stood since.
class HorizontalScaler {
 public:
  struct Decision {
    int replicas = 0;
    int recommended = 0;  // By the metrics alone.
    double ratio = 1;     // Of the deciding metric to its target.
  };

  explicit HorizontalScaler(const TimerOptions& options) : options_(options) {}

  Decision Sync(const kube::HorizontalPodAutoscaler& hpa, const HpaReading& reading, Time now);
  // When a window or a policy will let it go further, if the reading stays as it is.
  Time NextWake() const { return wake_; }

 private:
  using Rules = kube::HorizontalPodAutoscaler::Rules;
  struct Record {
    int replicas;
    Time time;
  };

  void Remember(int recommended, int current, Time now);
  // The highest recommendation within the window for +1, and the lowest for -1.
  int Extreme(int sign, Duration window, Time now);
  int Limit(int sign, const Rules& rules, int current, Time now);

  const TimerOptions& options_;
  std::deque<Record> recommendations_;  // Each with the last time at which it was made.
  std::deque<Record> changes_;
  Time wake_ = kNever;
};

// The percentage of CPU that an HPA without `metrics` aims at.
int ImpliedCpuTarget(const kube::HorizontalPodAutoscaler& hpa);

// Whether a load says what this metric reads: not memory, say.
bool FollowsLoad(const kube::HorizontalPodAutoscaler::Metric& metric);

}  // namespace plimsoll
