#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);

// The pieces between separators, empty ones included; no pieces if `text` is empty.
std::vector<std::string_view> Split(std::string_view text, std::string_view separator);

// All of `text` as a decimal integer with an optional sign, if it is one that fits.
template <std::integral Integer>
std::optional<Integer> ParseInteger(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// All of `text` as a finite number, if it is one.
std::optional<double> ParseNumber(std::string_view text);

// A user's text for a message: in quotes, and cut short if it is long.
std::string Quoted(std::string_view text);

// As one word for a POSIX shell, in quotes if it needs them.
std::string ShellWord(std::string_view text);

// "12,345".
std::string WithCommas(std::int64_t number);

// "1 pod", "1,200 pods".
std::string Counted(std::int64_t count, std::string_view noun);

// "a, b and c"; past `most` names, "a, b and 7 more".
std::string ListOf(std::span<const std::string> names, std::size_t most = 5);

// "; did you mean X?" for the candidate nearest to `name`, or nothing if none is near.
std::string Suggestion(std::string_view name, std::span<const std::string> candidates);

// The candidate that the fewest edits turn `name` into; empty if there are no candidates.
std::string Nearest(std::string_view name, std::span<const std::string> candidates);

}  // namespace plimsoll
