#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/group_status.h>

namespace plimsoll {

inline constexpr std::string_view kStatusConfigMap = "cluster-autoscaler-status";

// Reads its `status`: YAML from autoscaler 1.30, and a report for people before. Throws InputError.
std::vector<GroupStatus> ParseAutoscalerStatus(const std::string& text);

}  // namespace plimsoll
