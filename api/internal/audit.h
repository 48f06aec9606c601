#pragma once

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// Warns of what is in the cluster, or missing from it, that bears on decisions in a way that
// Plimsoll cannot follow.
void AuditCluster(Snapshot& snapshot, const Options& options);

}  // namespace plimsoll
