#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/config/options.h>

// Flags' values in Go's spellings. Each reads `text` into `value`, or throws InputError.
namespace plimsoll {

void ReadFlagValue(std::string_view text, bool& value);
void ReadFlagValue(std::string_view text, int& value);
void ReadFlagValue(std::string_view text, std::uint64_t& value);
void ReadFlagValue(std::string_view text, double& value);
void ReadFlagValue(std::string_view text, std::string& value);
void ReadFlagValue(std::string_view text, Duration& value);
void ReadFlagValue(std::string_view text, std::optional<Time>& value);
void ReadFlagValue(std::string_view text, std::optional<AutoscalerVersion>& value);
// MIN:MAX.
void ReadFlagValue(std::string_view text, Bounds& value);
// cpu:DOLLARS,memory:DOLLARS,gpu:DOLLARS,spot:FACTOR, or any of them.
void ReadFlagValue(std::string_view text, Rates& value);
// KEY, or KEY=ON_DEMAND:SPOT.
void ReadFlagValue(std::string_view text, CapacityLabel& value);
// Appends the items between commas.
void ReadFlagValue(std::string_view text, std::vector<std::string>& value);

// MIN:MAX:NAME, where NAME may have colons.
NamedBounds ParseGroupSizes(std::string_view text);
// NAME:MIN:MAX.
NamedBounds ParseGpuTotal(std::string_view text);

}  // namespace plimsoll
