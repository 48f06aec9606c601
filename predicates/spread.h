#pragma once

#include <span>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

// What topology spread's filter and score have in common.
namespace plimsoll {

// The pod's own constraints that are `required`, or that are not. A pod with none of either kind
// gets `defaults`, over the pods of its Services and its controller, if it has any of those.
std::vector<SpreadConstraint> SpreadConstraintsOf(Snapshot& snapshot, PodId pod, bool required,
                                                  std::span<const SpreadConstraint> defaults);

// The pods that a constraint of `pod` counts.
PodQuery SpreadQuery(Snapshot& snapshot, PodId pod, const SpreadConstraint& constraint);

// The nodes that it counts them on, which must have the key of each of `together`.
DomainScope SpreadScope(Snapshot& snapshot, PodId pod, const SpreadConstraint& constraint,
                        std::span<const SpreadConstraint> together);

}  // namespace plimsoll
