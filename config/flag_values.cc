#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/config/flag_values.h>

namespace plimsoll {
namespace {

[[noreturn]] void ThrowIsNot(std::string_view text, std::string_view expected) {
  throw InputError(fmt::format("{} is not {}", Quoted(text), expected));
}

template <typename Value>
Value OrThrow(std::optional<Value> value, std::string_view text, std::string_view expected) {
  if (!value) ThrowIsNot(text, expected);
  return *value;
}

std::optional<Bounds> ParseBounds(std::string_view min_text, std::string_view max_text) {
  const std::optional<int> min = ParseInteger<int>(min_text);
  const std::optional<int> max = ParseInteger<int>(max_text);
  if (!min || !max || *min < 0 || *min > *max) return std::nullopt;
  return Bounds{*min, *max};
}

}  // namespace

void ReadFlagValue(std::string_view text, bool& value) {
  const std::string word = Lowercase(text);
  value = word == "true" || word == "t" || word == "1";
  if (!value && word != "false" && word != "f" && word != "0") ThrowIsNot(text, "true or false");
}

void ReadFlagValue(std::string_view text, int& value) {
  value = OrThrow(ParseInteger<int>(text), text, "a whole number");
}

void ReadFlagValue(std::string_view text, std::uint64_t& value) {
  value = OrThrow(ParseInteger<std::uint64_t>(text), text, "a whole number from 0 up");
}

void ReadFlagValue(std::string_view text, double& value) {
  value = ParseNumber(text).value_or(-1);
  if (value < 0) ThrowIsNot(text, "a number from 0 up");
}

void ReadFlagValue(std::string_view text, std::string& value) { value = text; }
void ReadFlagValue(std::string_view text, Duration& value) { value = ParseDuration(text); }
void ReadFlagValue(std::string_view text, std::optional<Time>& value) { value = ParseTime(text); }

void ReadFlagValue(std::string_view text, std::optional<AutoscalerVersion>& value) {
  value = AutoscalerVersion::Parse(text);
  if (!value || *value < kOldestAutoscaler || *value > kNewestAutoscaler) {
    ThrowIsNot(text, fmt::format("a release from {} to {}", kOldestAutoscaler.ToString(),
                                 kNewestAutoscaler.ToString()));
  }
}

void ReadFlagValue(std::string_view text, Bounds& value) {
  const std::vector<std::string_view> parts = Split(text, ":");
  value = OrThrow(parts.size() == 2 ? ParseBounds(parts[0], parts[1]) : std::nullopt, text,
                  "MIN:MAX with 0 <= MIN <= MAX");
}

void ReadFlagValue(std::string_view text, Rates& value) {
  using Named = std::pair<std::string_view, double Rates::*>;
  constexpr auto kRates = std::to_array<Named>({{"cpu", &Rates::core},
                                                {"memory", &Rates::gibibyte},
                                                {"gpu", &Rates::gpu},
                                                {"spot", &Rates::spot_factor}});
  for (const std::string_view item : Split(text, ",")) {
    const std::size_t separator = item.find_first_of(":=");
    const auto* rate =
        std::ranges::find(kRates, Lowercase(Trim(item.substr(0, separator))), &Named::first);
    if (separator == std::string_view::npos || rate == kRates.end()) {
      ThrowIsNot(item, "one of cpu:DOLLARS, memory:DOLLARS, gpu:DOLLARS and spot:FACTOR");
    }
    ReadFlagValue(Trim(item.substr(separator + 1)), value.*rate->second);
    if (value.*rate->second > 1e6) ThrowIsNot(item, "a rate of at most 1,000,000");
  }
}

void ReadFlagValue(std::string_view text, CapacityLabel& value) {
  constexpr std::string_view kExpected = "KEY or KEY=ON_DEMAND:SPOT";
  const std::size_t equals = text.find('=');
  value = {std::string(text.substr(0, equals))};
  if (value.key.empty()) ThrowIsNot(text, kExpected);
  if (equals == std::string_view::npos) return;
  const std::vector<std::string_view> values = Split(text.substr(equals + 1), ":");
  if (values.size() != 2 || values[1].empty()) ThrowIsNot(text, kExpected);
  value.on_demand = values[0];
  value.spot = values[1];
}

void ReadFlagValue(std::string_view text, std::vector<std::string>& value) {
  for (const std::string_view item : Split(text, ",")) value.emplace_back(Trim(item));
}

NamedBounds ParseGroupSizes(std::string_view text) {
  constexpr std::string_view kExpected = "MIN:MAX:GROUP with 0 <= MIN <= MAX";
  const std::vector<std::string_view> parts = Split(text, ":");
  if (parts.size() < 3 || parts[2].empty()) ThrowIsNot(text, kExpected);
  return {std::string(text.substr(parts[0].size() + parts[1].size() + 2)),
          OrThrow(ParseBounds(parts[0], parts[1]), text, kExpected)};
}

NamedBounds ParseGpuTotal(std::string_view text) {
  constexpr std::string_view kExpected = "TYPE:MIN:MAX with 0 <= MIN <= MAX";
  const std::vector<std::string_view> parts = Split(text, ":");
  if (parts.size() != 3) ThrowIsNot(text, kExpected);
  return {std::string(parts[0]), OrThrow(ParseBounds(parts[1], parts[2]), text, kExpected)};
}

}  // namespace plimsoll
