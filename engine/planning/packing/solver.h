#pragma once

#include <plimsoll/engine/planning/packing/problem.h>

namespace plimsoll::packing {

// Of bins, that any packing needs.
int CountNeededGroups(const Problem& problem);

// The cheapest packing that it finds into at most `most_groups` groups, which is no fewer than are
// needed. For a small problem that is the cheapest there is.
Packing Solve(const Problem& problem, int most_groups, const std::stop_token& stop);

// A cost that no such packing is below, given that one costs `known_cost`.
double LowerBound(const Problem& problem, int most_groups, double known_cost,
                  const std::stop_token& stop);

}  // namespace plimsoll::packing
