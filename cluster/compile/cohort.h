#pragma once

#include <string_view>

#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

namespace kube {
class ObjectMeta;
}

// The prefix of the resources that ClearTPURequests removes.
inline constexpr std::string_view kCloudTpuPrefix = "cloud-tpus.google.com/";

Cohort CompileCohort(const CohortKey& key, Dictionary& dictionary);

Controller CompileController(const kube::ObjectMeta& metadata, Dictionary& dictionary);

}  // namespace plimsoll
