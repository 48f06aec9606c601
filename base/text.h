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

// Parses all of `text` as a decimal integer with an optional sign. Absent if invalid or too large.
template <std::integral Integer>
std::optional<Integer> ParseInteger(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Parses all of `text` as a finite number. Absent if it is not one.
std::optional<double> ParseNumber(std::string_view text);

// The minor release in "1.31", "v1.31.5" or "v1.31.2-eks-7f9249a"; absent for any other text.
std::optional<int> ParseMinorVersion(std::string_view text);

// Quotes user input for a message, and truncates it if it is long.
std::string Quoted(std::string_view text);

// Returns `text` as one word for a POSIX shell, quoted if necessary.
std::string ShellWord(std::string_view text);

// Formats 12345 as "12,345".
std::string WithCommas(std::int64_t number);

// Formats a count with its noun: "1 pod", "1,200 pods".
std::string Counted(std::int64_t count, std::string_view noun);

// Joins names as "a, b and c", or as "a, b and 7 more" if there are more than `most`.
std::string ListOf(std::span<const std::string> names, std::size_t most = 5);
// The same for a set, or for a message's repeated field.
template <typename Names>
  requires(!std::convertible_to<const Names&, std::span<const std::string>>)
std::string ListOf(const Names& names, std::size_t most = 5) {
  return ListOf(std::vector<std::string>(names.begin(), names.end()), most);
}

// "; did you mean X?" for the candidate nearest to `name`, or nothing if none is near.
std::string Suggestion(std::string_view name, std::span<const std::string> candidates);

// The candidate that the fewest edits turn `name` into; empty if there are no candidates.
std::string Nearest(std::string_view name, std::span<const std::string> candidates);

}  // namespace plimsoll
