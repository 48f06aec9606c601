#include <array>
#include <string_view>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/upgrade/options.h>

namespace plimsoll {
namespace {

template <std::string UpgradeOptions::* kMember>
void SetCountOrPercent(UpgradeOptions& options, std::string_view text) {
  text = Trim(text);
  if (ParseInteger<int>(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0))).value_or(-1) <
      0) {
    throw InputError(Quoted(text) + " is not a number of nodes or a percentage");
  }
  options.*kMember = text;
}

}  // namespace

FlagTable<UpgradeOptions> UpgradeFlags() {
  using enum Flag::Owner;
  using enum Flag::Use;
  static constexpr auto kRows = std::to_array<FlagRow<UpgradeOptions>>({
      {{"max-surge", kPlimsoll, kValue, "N",
        "How many extra nodes --upgrade adds first, or a percentage [the pool's, or the "
        "platform's]"},
       SetCountOrPercent<&UpgradeOptions::max_surge>},
      {{"max-unavailable", kPlimsoll, kValue, "N",
        "How many nodes --upgrade may drain before their replacements exist, or a percentage [the "
        "pool's, or the platform's]"},
       SetCountOrPercent<&UpgradeOptions::max_unavailable>},
  });
  return kRows;
}

}  // namespace plimsoll
