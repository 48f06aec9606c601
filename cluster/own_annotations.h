#pragma once

#include <string_view>

namespace plimsoll {

// What the reader leaves on a workload in place of parts that may hold secrets.

// It stands for the parts of the pod template that are not kept, since a change to one of them
// starts a rollout all the same.
inline constexpr std::string_view kTemplateDigestAnnotation = "plimsoll/template-digest";

// Present if kubectl's copy of the last applied manifest has `replicas`.
inline constexpr std::string_view kAppliedReplicasAnnotation = "plimsoll/applied-replicas";

}  // namespace plimsoll
