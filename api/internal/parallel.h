#pragma once

#include <cstddef>
#include <functional>

#include <plimsoll/base/progress.h>

namespace plimsoll {

// Calls `work` for each index below `count`, on that many threads, or on every core for 0. If calls
// throw, it throws what the one with the lowest index did, whatever the threads.
void ForEachInParallel(std::size_t count, int threads, const std::function<void(std::size_t)>& work,
                       std::string_view doing = "", const Progress& progress = nullptr);

}  // namespace plimsoll
