#pragma once

#include <list>
#include <map>

#include <plimsoll/engine/simulation/control_plane.h>

namespace plimsoll {

// Packs pods that each need a share of a GPU onto single GPUs.
//
// The scheduler and the autoscalers know only whole GPUs. So a pending pod requests a whole one, as
// does one pod on each shared GPU. The other pods on that GPU request none.
class SharedGpus {
 public:
  static constexpr int kWhole = 1000;

  // `plane` must outlive this object.
  explicit SharedGpus(ControlPlane& plane) : plane_(plane), snapshot_(plane.snapshot()) {}

  // `pod` is pending and requests one GPU, of which it needs `share` thousandths.
  void Add(PodId pod, int share);
  void OnPodChange(PodId id, const Pod& before);

  // Puts each pod that has no GPU yet on the fullest one that holds it. Call it before and after
  // the scheduler runs. Returns whether the scheduler should run again.
  bool Pack();

  // Once the scheduler has given one of these pods a GPU, the others wait until Pack has tried
  // them on it.
  bool MayTry(PodId pod) const { return !has_new_gpu_ || !sharers_.contains(pod); }

 private:
  struct Gpu {
    NodeId node;
    int free = kWhole;
    PodList pods;  // The first requests the GPU.
  };

  struct Sharer {
    int share = 0;
    CohortId with_gpu;
    CohortId without_gpu;
    Gpu* gpu = nullptr;
  };

  Gpu* FullestFor(PodId pod, const Sharer& sharer);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  std::list<Gpu> gpus_;
  std::map<PodId, Sharer> sharers_;
  PodList unplaced_;  // In order of arrival.
  bool has_changed_ = false;
  bool has_new_gpu_ = false;
};

}  // namespace plimsoll
