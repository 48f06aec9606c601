#include <utility>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>
#include <plimsoll/engine/simulation/clock/shared_gpus.h>

namespace plimsoll {

void SharedGpus::Add(PodId pod, int share) {
  const auto drop_gpus = [](kube::PodSpec& spec) {
    const auto is_gpu = [](const kube::Amount& each) {
      return each.key() == kStandardResources[kGpu.index()];
    };
    for (kube::Container& container : *spec.mutable_containers()) {
      EraseIf(*container.mutable_resources()->mutable_requests(), is_gpu);
      EraseIf(*container.mutable_resources()->mutable_limits(), is_gpu);
    }
  };
  const CohortId cohort = snapshot_.pod(pod).cohort;
  sharers_[pod] = {share, cohort, WithSpec(snapshot_.dictionary(), cohort, drop_gpus)};
  unplaced_.push_back(pod);
  has_changed_ = true;
}

void SharedGpus::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  if (sharers_.empty() || pod.state == before.state) return;
  has_changed_ = true;
  has_new_gpu_ |= pod.node && sharers_.contains(id);
  const auto found = pod.state == Pod::State::kGone ? sharers_.find(id) : sharers_.end();
  if (found == sharers_.end()) return;
  Gpu* gpu = found->second.gpu;
  std::erase(gpu != nullptr ? gpu->pods : unplaced_, id);
  if (gpu != nullptr) gpu->free += found->second.share;
  sharers_.erase(found);
}

SharedGpus::Gpu* SharedGpus::FullestFor(PodId pod, const Sharer& sharer) {
  const NodeId node = snapshot_.pod(pod).node;
  const Snapshot::Trial trial(snapshot_);
  Gpu* fullest = nullptr;
  for (Gpu& gpu : gpus_) {
    if (gpu.free < sharer.share || (fullest != nullptr && gpu.free >= fullest->free)) continue;
    if (!node) SetCohort(snapshot_, pod, sharer.without_gpu);
    if (node ? gpu.node == node : plane_.scheduler().FrameworkOf(pod).checker().Fits(pod, gpu.node))
      fullest = &gpu;
  }
  return fullest;
}

bool SharedGpus::Pack() {
  if (!std::exchange(has_changed_, false)) return false;
  std::erase_if(gpus_, [](const Gpu& gpu) { return gpu.pods.empty(); });
  for (const Gpu& gpu : gpus_)
    SetCohort(snapshot_, gpu.pods.front(), sharers_[gpu.pods.front()].with_gpu);

  bool has_packed = false;
  for (const PodId pod : std::exchange(unplaced_, {})) {
    Sharer& sharer = sharers_[pod];
    const NodeId node = snapshot_.pod(pod).node;
    sharer.gpu = FullestFor(pod, sharer);
    if (sharer.gpu != nullptr) {
      SetCohort(snapshot_, pod, sharer.without_gpu);
      if (!node) plane_.scheduler().Start(pod, sharer.gpu->node, plane_.now());
      has_packed = true;
    } else if (node) {
      sharer.gpu = &gpus_.emplace_back(Gpu{node});
    } else {
      unplaced_.push_back(pod);
      continue;
    }
    sharer.gpu->free -= sharer.share;
    sharer.gpu->pods.push_back(pod);
  }
  return std::exchange(has_new_gpu_, false) || has_packed;
}

}  // namespace plimsoll
