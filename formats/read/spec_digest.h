#pragma once

#include <plimsoll/cluster/pod.h>
#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {

// Equal for pod specs that the autoscaler takes to be equal: it overlooks the node, `hostname`,
// and projected volumes with their mounts. The order of keys plays no part, nor do empty values.
SpecDigest DigestOfSpec(JsonObject spec);

}  // namespace plimsoll
