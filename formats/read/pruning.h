#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/formats/read/json_values.h>

// Decides what to keep where the schema alone cannot. Everything else is dropped, since it may hold
// a secret.
namespace plimsoll {

bool IsKeptAnnotation(std::string_view key);
bool IsKeptConfigMap(std::string_view name);

// For the container of the Cluster Autoscaler or of Karpenter, the flags that Plimsoll knows. Empty
// for any other container.
std::vector<std::string> KeptArguments(JsonObject container);

// The warning for a kind that bears on decisions and is not modelled; empty for any other kind.
std::string WarningForKind(std::string_view kind);

}  // namespace plimsoll
