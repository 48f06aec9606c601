#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include <plimsoll/plimsoll.h>

#include "trace.h"

// GPU sharing. Kubernetes sees only a node's total of this resource; which GPU has how much of it
// free is this plugin's own state.
namespace gpu_sharing {

inline constexpr const char* kGpuMilli = "example.com/gpu-milli";

// Part of one GPU, or some whole ones.
struct Need {
  int demand = 0;

  bool is_part() const { return demand > 0 && demand < kWholeGpu; }
  int gpus() const { return (demand + kWholeGpu - 1) / kWholeGpu; }
  int of_each() const { return std::min(demand, kWholeGpu); }
};

using GpuMask = std::uint32_t;  // A binding's payload.

struct NodeGpus {
  int count = 0;
  std::array<int, kMostGpus> free{};
  int total_free = 0;
  int idle = 0;
  int most_free = 0;
  std::array<int, kMostGpus + 1> pods_by_class{};  // By their whole GPUs; 0 for a part of one.
  std::uint64_t version = 0;                       // It rises with each pod that comes or goes.

  bool Holds(Need need) const {
    return need.is_part() ? most_free >= need.demand : idle >= need.gpus();
  }
  // For a part, the fullest that holds it; else the first idle ones.
  GpuMask UsualChoice(Need need) const;
  // `sign` is +1 for a pod that comes, and -1 for one that goes.
  void Count(Need need, GpuMask mask, int sign);
};

class Gpus final : public plimsoll::BindObserver {
 public:
  using Choice = std::function<GpuMask(plimsoll::PodId, plimsoll::NodeId)>;

  explicit Gpus(plimsoll::Snapshot& snapshot);

  const NodeGpus& On(plimsoll::NodeId node) const { return nodes_[node.index()]; }
  Need NeedOf(plimsoll::PodId pod) const;
  // In place of the usual one, for pods that need part of a GPU.
  void SetChoice(Choice choice) { choice_ = std::move(choice); }

  std::optional<std::uint32_t> Reserve(plimsoll::PodId pod, plimsoll::NodeId node) override;
  void OnBind(plimsoll::PodId id, const plimsoll::Pod& pod) override;
  void OnUnbind(plimsoll::PodId id, const plimsoll::Pod& pod) override;

 private:
  const plimsoll::Snapshot& snapshot_;
  plimsoll::ResourceId resource_;
  std::vector<NodeGpus> nodes_;
  Choice choice_;
};

// Passes the nodes whose single GPUs have room for the pod.
std::unique_ptr<plimsoll::Filter> MakeGpuFilter(plimsoll::Snapshot& snapshot,
                                                const plimsoll::FilterOptions& options);

}  // namespace gpu_sharing
