#include <limits>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/cluster_autoscaler/loops/untimed_loops.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/deletion.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/utilization.h>

namespace plimsoll {

// Any member may be a group's template, so every variant must be tried before giving up. Once a
// variant leads to a scale-up, later loops keep to it until it asks for no more nodes.
std::vector<ScaleUpRequest> UntimedLoops::Provision(Present now) {
  const std::optional<std::size_t> growing = std::exchange(*growing_variant_, std::nullopt);
  if (!growing && !autoscaler_.MayScaleUp(now)) return {};
  const std::size_t end = growing ? *growing + 1 : autoscaler_.CountTemplateVariants(now);
  for (std::size_t variant = growing.value_or(0); variant < end; ++variant) {
    std::vector<ScaleUpRequest> requests = autoscaler_.ScaleUp(now, {.variant = variant});
    if (requests.empty()) continue;
    *growing_variant_ = variant;
    return requests;
  }
  return {};
}

void UntimedLoops::SoftTaint(const NodeSet& unneeded) {
  untainted_->clear();
  const ScaleDownOptions& options = options_.scale_down;
  if (!options.enabled || options.max_bulk_soft_taint_count == 0) return;
  UpdateSoftTaints(snapshot_, unneeded, {}, std::numeric_limits<int>::max());
}

std::vector<Disruption> UntimedLoops::Disrupt(Present now) {
  std::vector<Disruption> deletions;
  NodeSet unneeded;
  for (const Unneeded& each : autoscaler_.FindUnneeded(now)) {
    const Utilization use = UtilizationOf(snapshot_, each.node, options_.scale_down, now);
    std::string reason = fmt::format("it is below --scale-down-{}utilization-threshold={}",
                                     use.resource == kGpu ? "gpu-" : "", use.threshold);
    deletions.push_back(DeletionOf(each.node, std::move(reason), options_));
    unneeded.Insert(each.node);
  }
  SoftTaint(unneeded);
  return deletions;
}

bool UntimedLoops::LoopsBeforeADrainBegins() const {
  return options_.LoopsFrequently() ||
         options_.scan_interval < options_.scale_down.delay_after_taint;
}

// The real autoscaler drains one node in each loop, and simulates all removals again every time.
// Rechecking only the nodes that the drain bears on gives much the same result, and is far faster.
bool UntimedLoops::Confirm(NodeId node, Present now) {
  for (const NodeId other : std::exchange(*untainted_, {})) {
    if (snapshot_.nodes().Contains(other) && autoscaler_.MayRemove(other, now))
      AddTaint(snapshot_, other, kSoftTaint);
  }
  if (!autoscaler_.MayRemove(node, now)) return false;
  if (!LoopsBeforeADrainBegins()) return true;
  // A node that seems busy loses its soft taint just before the evictions. The scheduler then
  // favours it, as it is the emptiest, and it may really become too busy to remove.
  for (const NodeId other : autoscaler_.BusyDuringDrainOf(node, now)) {
    if (!HasTaint(snapshot_.dictionary()[snapshot_.node(other).taints], kSoftTaint.key)) continue;
    RemoveTaint(snapshot_, other, kSoftTaint.key);
    untainted_->push_back(other);
  }
  return true;
}

}  // namespace plimsoll
