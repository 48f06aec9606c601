#pragma once

#include <functional>

#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {

// Calls `take` with each DeschedulerPolicy among a ConfigMap's files, and places any InputError in
// that file. Every installation gives the ConfigMap another name, so it is known by what it holds.
void ForEachPolicyIn(JsonObject config_map, const std::function<void(JsonObject)>& take);

}  // namespace plimsoll
