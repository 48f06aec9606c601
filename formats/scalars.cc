#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <simdjson.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

std::optional<std::string> ResolveWord(std::string_view text) {
  const auto is_one_of = [&](const auto&... words) {
    return ((text == std::string_view(words, sizeof words - 1)) || ...);
  };
  if (text.size() > 5) return std::nullopt;
  if (is_one_of("", "~", "null", "Null", "NULL")) return "null";
  if (is_one_of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"))
    return "true";
  if (is_one_of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"))
    return "false";
  return std::nullopt;
}

std::optional<std::int64_t> ParseInAnyBase(std::string_view digits) {
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const std::size_t prefix = std::string_view("box").find(absl::ascii_tolower(digits[1]));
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
  if (text.empty() || (!absl::ascii_isdigit(text[0]) && text[0] != '.')) return std::nullopt;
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
    out += std::string_view(text.begin(), special);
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

std::string AsUtf8(std::string_view text) {
  return simdjson::validate_utf8(text) ? std::string(text) : Printable(text);
}

std::string JsonString(std::string_view text) {
  std::string json;
  AppendJsonString(json, AsUtf8(text));
  return json;
}

std::optional<std::string> ResolvePlainScalar(std::string_view text) {
  if (auto word = ResolveWord(text)) return word;
  return ResolveNumber(text);
}

}  // namespace plimsoll
