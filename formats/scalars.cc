#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

std::optional<std::string> ResolveWord(std::string_view text) {
  constexpr auto kNull = std::to_array<std::string_view>({"", "~", "null", "Null", "NULL"});
  constexpr auto kTrue = std::to_array<std::string_view>(
      {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"});
  constexpr auto kFalse = std::to_array<std::string_view>(
      {"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"});
  if (text.size() > 5) return std::nullopt;
  if (std::ranges::count(kNull, text) > 0) return "null";
  if (std::ranges::count(kTrue, text) > 0) return "true";
  if (std::ranges::count(kFalse, text) > 0) return "false";
  return std::nullopt;
}

std::optional<std::int64_t> ParseInAnyBase(std::string_view digits) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const std::size_t prefix = std::string_view("box").find(digits[1]);
    base = prefix == 0 ? 2 : 8;
    if (prefix == 2) base = 16;
    digits.remove_prefix(prefix == std::string_view::npos ? 1 : 2);
  }
  std::int64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::optional<std::string> ResolveNumber(std::string_view text) {
  const std::string_view sign = text.starts_with('-') ? "-" : "";
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.find_first_of("0123456789.") != 0) return std::nullopt;
  std::string digits(text);
  std::erase(digits, '_');
  if (const auto whole = ParseInAnyBase(digits); whole && *whole >= 0) {
    return fmt::format("{}{}", sign, *whole);
  }
  if (const auto real = ParseNumber(digits)) return fmt::format("{}{}", sign, *real);
  return std::nullopt;
}

}  // namespace

void AppendJsonString(std::string& out, std::string_view text) {
  const auto needs_escape = [](unsigned char letter) {
    return letter < ' ' || letter == '"' || letter == '\\';
  };
  out += '"';
  while (true) {
    const auto* special = std::ranges::find_if(text, needs_escape);
    out.append(text.begin(), special);
    if (special == text.end()) break;
    if (*special == '\n') {
      out += "\\n";
    } else if (*special >= ' ') {
      out += {'\\', *special};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(*special));
    }
    text = {special + 1, text.end()};
  }
  out += '"';
}

std::optional<std::string> ResolvePlainScalar(std::string_view text) {
  if (auto word = ResolveWord(text)) return word;
  return ResolveNumber(text);
}

}  // namespace plimsoll
