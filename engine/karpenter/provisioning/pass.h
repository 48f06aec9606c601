#pragma once

#include <span>
#include <utility>
#include <vector>

#include <plimsoll/engine/karpenter/provisioning/domain_counts.h>
#include <plimsoll/engine/karpenter/provisioning/fit_status.h>

namespace plimsoll::karpenter {

// A NodeClaim that Karpenter would create.
struct NewClaim {
  const Pool* pool = nullptr;
  RequirementsId requirements;
  std::vector<TypeId> types;  // The cheapest first.
  PodList pods;
};

// Where one pass puts its pods.
struct Pass {
  struct Unplaced {
    PodId pod;
    // From each usable pool, once the pod has given up all its preferences.
    std::vector<FitStatus> refusals;
  };

  std::vector<std::pair<PodId, HostId>> on_existing;
  std::vector<NewClaim> claims;
  std::vector<Unplaced> unplaced;
};

struct PassOptions {
  std::span<const HostId> leaving;  // The hosts that are taken to be gone.
  bool spares_fresh_nodes =
      false;              // No pod of `leaving` moves to a node within its consolidateAfter.
  bool explains = false;  // A limit is blamed only if the pod would fit without it.
};

// Places the pods on existing hosts, and on as few new NodeClaims as first-fit finds.
Pass RunPass(DomainCounter& counter, PodList pods, const PassOptions& options = {});

// The claim that a pool with `replicas` makes, which has no pods.
NewClaim ClaimOfTemplate(const Pool& pool);

}  // namespace plimsoll::karpenter
