#pragma once

#include <optional>
#include <string>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The API server's objection to storing a workload in place of `old`, which may be null. Its pods
// are judged when they are made.
std::optional<std::string> ObjectionToWorkload(Snapshot& snapshot, const Object& workload,
                                               const Object* old);

}  // namespace plimsoll
