#pragma once

#include <plimsoll/engine/planning/packing/column_generation.h>

// Which few groups of bins to pack into.
namespace plimsoll::packing {

// The fewest among which each item has a bin.
Groups FewestGroups(const Problem& problem);

// A packing into at most `most` groups, found by dropping and exchanging those of `unlimited`.
// `fewest` has no more than that.
Packing PackIntoFewGroups(const Problem& problem, ColumnGeneration& generation,
                          const Packing& unlimited, const Groups& fewest, int most, Effort& effort);

}  // namespace plimsoll::packing
