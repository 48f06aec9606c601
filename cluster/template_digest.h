#pragma once

#include <string_view>

namespace plimsoll {

// A workload's annotation. It stands for the parts of its pod template that may hold secrets and so
// are not kept, since a change to one of them starts a rollout all the same.
inline constexpr std::string_view kTemplateDigestAnnotation = "plimsoll/template-digest";

}  // namespace plimsoll
