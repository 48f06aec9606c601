#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include <plimsoll/cluster/remembered.h>
#include <plimsoll/engine/controllers/hpa_usage.h>
#include <plimsoll/engine/controllers/options.h>

namespace plimsoll {

class PodControl;

// The HPAs in a plan. Each workload's total usage stays as the input reports it, and an HPA acts if
// a change has moved its ratio. Other HPAs leave their workloads alone: one that is off its target
// in the dump may be waiting out a dip, and no change should get the credit for that.
class UntimedHpas {
 public:
  enum class Scope : std::uint8_t { kWithoutPendingPods, kAll };

  // The arguments must outlive this object.
  UntimedHpas(PodControl& control, const ControllerOptions& options);

  // Notes each HPA, with the usage of its workload. Call it before a change to workloads.
  void Observe();
  // Call it after manifests have been applied. It enforces new bounds at once.
  void NoteManifests();
  // Call it after --scale has set a workload's replicas. A `factor` multiplies its usage too.
  // Without one, the user has asked for exactly these replicas, so the HPA leaves them alone.
  void NoteScale(const ObjectKey& workload, std::optional<double> factor);

  // Lets the observed HPAs act on the pods as they now are. Returns whether any replicas changed.
  bool RunOnce(Scope scope);

 private:
  // An HPA and its workload, as they were before the changes.
  struct Baseline {
    ObjectKey hpa;
    std::shared_ptr<const kube::HorizontalPodAutoscaler> old;  // Null for a new HPA.
    ReportedUsage usage;
    int old_replicas = 0;

    int replicas = 0;  // As the HPA or a manifest last set them.
    int rescales = 0;
  };

  void AddBaselines(bool are_new);
  bool HasMoved(const Baseline& baseline, const kube::HorizontalPodAutoscaler& hpa,
                const PodCounts& ready);
  // Returns the count at which the HPA comes to rest, and writes what it then sees to its status.
  int Settle(const Baseline& baseline, const Object& hpa, const PodCounts& ready, int unready);
  void Rescale(Baseline& baseline, int replicas);

  PodControl& control_;
  Snapshot& snapshot_;
  const ControllerOptions& options_;
  HpaRequests requests_;
  Remembered<std::map<ObjectKey, Baseline>> baselines_{snapshot_};  // By workload.
};

}  // namespace plimsoll
