#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include <plimsoll/cli/invocation.h>

namespace plimsoll {

// Absent if the words ask for help or the version, which is then written to `out`. Throws
// InputError, for every mistake that shows without reading a file.
std::optional<Invocation> ParseArguments(std::vector<std::string> words, std::ostream& out);

}  // namespace plimsoll
