#pragma once

#include <span>
#include <vector>

#include <plimsoll/engine/scaleup/growth_limits.h>
#include <plimsoll/predicates/predicate_checker.h>

namespace plimsoll {

// For each of `pods`, alone: its prospect in each group, in the groups' order.
std::vector<std::vector<Prospect>> ProspectsOf(Snapshot& snapshot, PredicateChecker& checker,
                                               const Templates& templates,
                                               const GrowthLimits& limits,
                                               std::span<const PodId> pods);

}  // namespace plimsoll
