#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace plimsoll {

// Hears, on one thread at a time, that `done` of `total` steps are over. May be null.
using Progress = std::function<void(std::string_view doing, std::size_t done, std::size_t total)>;

}  // namespace plimsoll
