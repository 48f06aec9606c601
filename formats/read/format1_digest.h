#pragma once

#include <cstdint>

#include <plimsoll/formats/read/json_values.h>

namespace plimsoll {

// Whether a digest covers what may be a secret: environment values, commands, arguments, and the
// values of HTTP headers, volume attributes and annotations.
enum class SecretValues : std::uint8_t { kCovered, kLeftOut };

// The template digest in files of format 1, which have no outlines. It covers
// commands, environment, mounts, probes and annotations, and is 0 if the template has none.
std::uint64_t DigestOfTemplate(JsonObject workload, SecretValues values);

}  // namespace plimsoll
