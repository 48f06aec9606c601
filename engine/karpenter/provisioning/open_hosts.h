#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/placement.h>

namespace plimsoll::karpenter {

// The existing hosts during one pass, as the pods placed so far have left them. Consolidation makes
// a pass for each node, so this copies only the hosts that a pod joins.
class OpenHosts {
 public:
  // A host that a pod has joined, and its requirements now.
  struct Joined {
    HostId host;
    RequirementsId requirements;
  };

  // `pods` are the ones to place. `state` must outlive this object.
  OpenHosts(const ClusterState& state, std::span<const PodId> pods,
            std::span<const HostId> leaving);

  // Adds the pod to the first host that it fits. With `avoids_fresh`, it passes over the hosts that
  // are within their consolidateAfter.
  std::optional<Joined> Join(const Placement& placement, bool avoids_fresh);

 private:
  struct Use {
    RequirementsId requirements;
    std::vector<std::int64_t> room;
    std::vector<HostPort> ports;
    std::vector<Attachment> attachments;
  };
  struct Open {
    HostId host;
    HostClassId host_class;    // A host gets a class of its own when a pod joins it.
    const std::int64_t* room;  // The state's row, and then that of `use`.
    Use* use = nullptr;        // Null until a pod joins.
  };

  std::optional<RequirementsId> Narrow(const Placement& placement, const Open& open,
                                       RequirementsId had);
  std::optional<Joined> TryJoin(const Placement& placement, Open& open);

  const ClusterState& state_;
  Context& context_;
  std::vector<Open> open_;
  std::deque<Use> uses_;
  int attempt_ = 0;
  IdVector<HostClassId, int> refused_in_;  // The last attempt that the whole class refused.
};

}  // namespace plimsoll::karpenter
