#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/formats/read/json_values.h>

// What is kept where a schema alone cannot say. All else may be a secret.
namespace plimsoll {

bool IsKeptAnnotation(std::string_view key);
bool IsKeptConfigMap(std::string_view name);

// The flags that Plimsoll knows, if this is the autoscaler's container; else none.
std::vector<std::string> KeptArguments(JsonObject container);

// The warning for a kind that bears on decisions and is not modelled; empty for any other kind.
std::string WarningForKind(std::string_view kind);

}  // namespace plimsoll
