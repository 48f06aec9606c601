#pragma once

#include <optional>
#include <string_view>

#include <plimsoll/cluster/shape.h>

namespace plimsoll::admission {

// The value of a PriorityClass that the API server makes for itself, if that is the name of one.
inline std::optional<Priority> SystemPriority(std::string_view class_name) {
  if (class_name == "system-cluster-critical") return 2'000'000'000;
  if (class_name == "system-node-critical") return 2'000'001'000;
  return std::nullopt;
}

}  // namespace plimsoll::admission
