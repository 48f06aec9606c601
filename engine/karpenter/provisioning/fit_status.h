#pragma once

#include <cstdint>

#include <plimsoll/engine/karpenter/pods/pod_reader.h>
#include <plimsoll/engine/karpenter/state/pool.h>

namespace plimsoll::karpenter {

// Why a pod cannot join a node or a NodeClaim. Words are made of it only for an explanation.
struct FitStatus {
  // The later in this list, the nearer the pod came to fitting.
  enum class Type : std::uint8_t {
    kResourceClaims,
    kNoTypes,  // The pool matches no instance type.
    kTaint,
    kRequirement,
    kVolume,
    kLabels,  // No instance type has the labels.
    kOffering,
    kResources,
    kPorts,
    kTopology,
    kMinValues,
    kReserved,
    kLimit,
    kNone,
  };

  explicit operator bool() const { return type != Type::kNone; }

  Type type = Type::kNone;
  Symbol key;           // The label at fault, or for kLimit none.
  RequirementsId have;  // The host's requirements by then.
  RequirementsId want;  // The pod's, or its volumes'.
  RuleId rule;
  ResourceId resource;  // For kLimit. None for the limit on nodes.
  const Pool* pool = nullptr;
};

}  // namespace plimsoll::karpenter
