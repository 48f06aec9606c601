#pragma once

#include <optional>
#include <string>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// The API server's objection to storing an object in place of `old`, which may be null. A
// workload's pods are judged when they are made.
std::optional<std::string> ObjectionTo(Snapshot& snapshot, const Object& object, const Object* old);

}  // namespace plimsoll
