#pragma once

#include <span>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/fit_status.h>
#include <plimsoll/engine/karpenter/provisioning/topology.h>

namespace plimsoll::karpenter {

// One pod at one step of giving up its preferences, with all that trying it on a host needs.
struct Placement {
  // Narrows a host's requirements by what the pod demands, apart from resources, taints and ports.
  // `volumes` is one of `volume_alternatives`.
  FitStatus Narrow(HostId host, Unset unset, RequirementsId volumes,
                   RequirementsId& requirements) const;

  const ClusterState& state;
  const Topology& topology;
  PodId pod;
  const PodTraits& traits;
  const Demand& demand;
  std::span<const RequirementsId> volume_alternatives;
  std::vector<Topology::Constraint> constraints;
};

}  // namespace plimsoll::karpenter
