#pragma once

#include <optional>
#include <string>
#include <string_view>

// How JSON and YAML spell single values.
namespace plimsoll {

void AppendJsonString(std::string& out, std::string_view text);

// Replaces invalid bytes. JSON, YAML and protobuf need UTF-8, but a file name or a CSV cell may be
// in any encoding.
std::string AsUtf8(std::string_view text);

// The text as a JSON string, which is also valid YAML.
std::string JsonString(std::string_view text);

// The JSON for an unquoted YAML scalar that is not a string: a null, a boolean or a number. The
// rules are those of Kubernetes' parser, for which `yes` and `off` are booleans and 010 is 8.
std::optional<std::string> ResolvePlainScalar(std::string_view text);

}  // namespace plimsoll
