#include "gpus.h"

#include <algorithm>
#include <numeric>

namespace gpu_sharing {
namespace {

using plimsoll::NodeId;
using plimsoll::PodId;

class GpuFilter final : public plimsoll::Filter {
 public:
  explicit GpuFilter(const Gpus& gpus) : gpus_(gpus) {}

  void Prepare(PodId pod, plimsoll::Checklist& list) override {
    const Need need = gpus_.NeedOf(pod);
    if (need.demand == 0) return;
    list.checks.push_back({.reason = "node(s) had no GPU with enough room",
                           .trend = plimsoll::Check::Trend::kNarrowing,
                           .keep = plimsoll::EachNode(
                               [this, need](NodeId node) { return gpus_.On(node).Holds(need); }),
                           .resolvable = true});
  }

 private:
  const Gpus& gpus_;
};

}  // namespace

GpuMask NodeGpus::UsualChoice(Need need) const {
  GpuMask mask = 0;
  for (int taken = 0; taken < need.gpus(); ++taken) {
    int fullest = -1;
    for (int gpu = 0; gpu < count; ++gpu) {
      const bool is_open = (mask >> gpu & 1U) == 0 && free[gpu] >= need.of_each();
      if (is_open && (fullest < 0 || free[gpu] < free[fullest])) fullest = gpu;
    }
    if (fullest >= 0) mask |= 1U << fullest;
  }
  return mask;
}

void NodeGpus::Count(Need need, GpuMask mask, int sign) {
  for (int gpu = 0; gpu < count; ++gpu) {
    if ((mask >> gpu & 1U) != 0) free[gpu] -= sign * need.of_each();
  }
  if (need.demand > 0) pods_by_class[need.demand / kWholeGpu] += sign;
  total_free = std::reduce(free.begin(), free.end());
  idle = static_cast<int>(std::ranges::count(free, kWholeGpu));
  most_free = std::ranges::max(free);
  ++version;
}

Gpus::Gpus(plimsoll::Snapshot& snapshot)
    : snapshot_(snapshot), resource_(snapshot.dictionary().FindResource(kGpuMilli)) {
  for (const NodeId node : snapshot.nodes()) {
    NodeGpus& gpus = nodes_.emplace_back();
    gpus.count = static_cast<int>(snapshot.columns().Allocatable(node, resource_) / kWholeGpu);
    std::fill_n(gpus.free.begin(), gpus.count, kWholeGpu);
    gpus.Count({}, 0, 0);
  }
}

Need Gpus::NeedOf(PodId pod) const {
  return {static_cast<int>(plimsoll::AmountOf(snapshot_.shape(pod).requests, resource_))};
}

std::optional<std::uint32_t> Gpus::Reserve(PodId pod, NodeId node) {
  return choice_ && NeedOf(pod).is_part() ? choice_(pod, node) : On(node).UsualChoice(NeedOf(pod));
}

void Gpus::OnBind(PodId id, const plimsoll::Pod& pod) {
  nodes_[pod.node.index()].Count(NeedOf(id), pod.payload, +1);
}

void Gpus::OnUnbind(PodId id, const plimsoll::Pod& pod) {
  nodes_[pod.node.index()].Count(NeedOf(id), pod.payload, -1);
}

std::unique_ptr<plimsoll::Filter> MakeGpuFilter(plimsoll::Snapshot& snapshot,
                                                const plimsoll::FilterOptions& /*options*/) {
  return std::make_unique<GpuFilter>(snapshot.Attached<Gpus>());
}

}  // namespace gpu_sharing
