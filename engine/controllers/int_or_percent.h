#pragma once

#include <cstdint>
#include <string_view>

#include <plimsoll/base/text.h>

namespace plimsoll {

enum class Rounding : std::uint8_t { kDown, kUp };

// "3" is 3, and "25%" a quarter of `total`. `text` is from a kube::IntOrPercent.
inline std::int64_t ShareOf(std::string_view text, std::int64_t total, Rounding rounding) {
  if (!text.ends_with('%')) return ParseInteger<int>(text).value_or(0);
  const std::int64_t percent = ParseInteger<int>(text.substr(0, text.size() - 1)).value_or(0);
  return ((percent * total) + (rounding == Rounding::kUp ? 99 : 0)) / 100;
}

}  // namespace plimsoll
