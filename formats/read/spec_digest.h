#pragma once

#include <plimsoll/cluster/pod.h>
#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {

// The digest is equal for pod specs that the Cluster Autoscaler treats as equal. It ignores
// `nodeName`, `hostname`, projected volumes and their mounts, key order, and empty values.
SpecDigest DigestOfSpec(JsonObject spec);

}  // namespace plimsoll
