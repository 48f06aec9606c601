#pragma once

#include <string>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The API server's objection to storing a workload in place of `old`, which may be null; empty if
// it has none. Its pods are judged when they are made.
std::string ObjectionToWorkload(Snapshot& snapshot, const Object& workload, const Object* old);

}  // namespace plimsoll
