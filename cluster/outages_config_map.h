#pragma once

#include <string_view>

namespace plimsoll {

// The ConfigMap in which a saved cluster keeps the outages of --fail and --stock-out.
inline constexpr std::string_view kOutagesConfigMap = "plimsoll-outages";
inline constexpr std::string_view kOutagesNamespace = "kube-system";

}  // namespace plimsoll
