#pragma once

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// A pod whose controller is gone keeps its node. Where the input has no object of that kind at all,
// the dump has more likely left the kind out, and this warns of it.
void WarnOfMissingControllers(Snapshot& snapshot, const ScaleDownOptions& options);

}  // namespace plimsoll
