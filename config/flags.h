#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/config/options.h>

namespace plimsoll {

// One use of a flag: {"expander", "priority"}.
struct Setting {
  std::string flag;
  std::string value;
};

// A row of the one table that serves the command line and the autoscaler's own pod.
struct Flag {
  enum class Owner { kPlimsoll, kAutoscaler, kApiServer, kControllers };
  enum class Use {
    kSwitch,      // `--flag` means `--flag=true`.
    kValue,       // The last one counts.
    kList,        // Repeatable. The user's list replaces the one in the autoscaler's pod.
    kAdjustment,  // Repeatable. The user's entries come after those in the autoscaler's pod.
  };

  std::string_view name;
  Owner owner;
  Use use;
  std::string_view value_name;
  std::string_view help;
  // Throws InputError.
  std::function<void(Options&, std::string_view value)> set;
};

std::span<const Flag> Flags();

// Null if there is none.
const Flag* FindFlag(std::string_view name);

std::vector<std::string> FlagNames();

// These throw InputError, which names the flag.
const Flag& FlagNamed(const std::string& name);
void Apply(const Setting& setting, Options& options);
void CheckSetting(const Setting& setting);

// `first`, less the flags that `second` replaces, and then `second`.
std::vector<Setting> Overridden(std::vector<Setting> first, const std::vector<Setting>& second);

}  // namespace plimsoll
