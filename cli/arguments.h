#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <plimsoll/cli/invocation.h>

namespace plimsoll {

// Whether the words must name the inputs, or the caller brings those.
enum class Preparation : std::uint8_t { kInputs, kNone };

// Absent if the words ask for help or the version, which is then written to `out`. Throws
// InputError, for every mistake that shows without reading a file.
std::optional<Invocation> ParseArguments(std::vector<std::string> words, std::ostream& out,
                                         Preparation preparation = Preparation::kInputs);

}  // namespace plimsoll
