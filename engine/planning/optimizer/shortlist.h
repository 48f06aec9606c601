#pragma once

#include <vector>

#include <plimsoll/cluster/catalog.h>
#include <plimsoll/config/options.h>
#include <plimsoll/config/planning.h>

namespace plimsoll {

// The catalog's types that have a price and that the question lets through. Throws InputError if
// there are none.
std::vector<const InstanceType*> ShortlistTypes(const Catalog& catalog,
                                                const OptimizeQuestion& question);

}  // namespace plimsoll
