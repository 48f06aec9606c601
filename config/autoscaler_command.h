#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/config/flags.h>

// The autoscaler's own container, as a source of settings.
namespace plimsoll {

// Whether a container of this name and image is the Cluster Autoscaler.
bool IsAutoscalerContainer(std::string_view name, std::string_view image);

// The settings in its `command` and `args`, which may be a line for a shell. Flags that Plimsoll
// does not know are dropped here, before anything is kept: they may hold credentials.
std::vector<Setting> ReadAutoscalerCommand(std::span<const std::string_view> words);

// A setting as the autoscaler spells it: "--namespace=autoscaler".
std::string AutoscalerArgument(const Setting& setting);

}  // namespace plimsoll
