#pragma once

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// Warns of node groups whose new nodes, or their prices, are less certain than they look.
void AuditGroups(Snapshot& snapshot, const Options& options);

}  // namespace plimsoll
