#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/fit_status.h>
#include <plimsoll/engine/karpenter/state/cluster_state.h>

namespace plimsoll::karpenter {

// What is left of each NodePool's `spec.limits` during one pass.
class PoolLimits {
 public:
  // The hosts in `leaving` do not count. `state` must outlive this object.
  PoolLimits(const ClusterState& state, std::span<const HostId> leaving);

  // Returns the pool's types of which one more node stays within its limits. If a limit rules out
  // any type, `reached` names it.
  TypeSet TypesWithin(const Pool& pool, FitStatus& reached) const;

  // Takes off the most that a new claim with these types can use.
  void Spend(const Pool& pool, const TypeSet& types);

 private:
  struct Left {
    Amounts resources;
    std::optional<std::int64_t> nodes;
  };

  const ClusterState& state_;
  std::vector<Left> left_;  // In the order of the pools.
};

}  // namespace plimsoll::karpenter
