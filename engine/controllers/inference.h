#pragma once

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// Adds the objects that a dump lacks and that its pods prove to exist: a Deployment's ReplicaSets,
// PriorityClasses and RuntimeClasses. Without them new pods could not be made as the old ones were.
void InferMissingObjects(Snapshot& snapshot);

}  // namespace plimsoll
