#pragma once

#include <plimsoll/cluster/pod.h>
#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {

// Equal for pod specs that the autoscaler takes to be equal: it overlooks the node, `hostname`,
// and projected volumes with their mounts. The order of keys plays no part, nor do empty values.
SpecDigest DigestOfSpec(JsonObject spec);

// Of what a workload's pod template has beyond the fields that are kept: commands, environment,
// mounts, probes and annotations. It is the same before and after the API server has filled in its
// defaults, and 0 if there is none of that.
std::uint64_t DigestOfTemplate(JsonObject workload);

}  // namespace plimsoll
