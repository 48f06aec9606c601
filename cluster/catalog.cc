#include <algorithm>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/catalog.h>

namespace plimsoll {

Platform InstanceType::platform() const {
  const std::string lower = Lowercase(name);
  if (lower.starts_with("standard_") || lower.starts_with("basic_")) return Platform::kAzure;
  // A series is letters and then a generation: m6i, ct5lp, u-6tb1.
  const std::size_t digit = lower.find_first_of("0123456789");
  if (digit == 0 || digit > 3) return Platform::kUnknown;
  if (std::ranges::count(lower, '.') == 1) return Platform::kAws;
  return lower.find('-') != std::string::npos && lower.find('-') > digit ? Platform::kGcp
                                                                         : Platform::kUnknown;
}

void Catalog::Put(InstanceType type) {
  const auto [place, added] = places_.emplace(Lowercase(type.name), types_.size());
  (added ? types_.emplace_back() : types_[place->second]) = std::move(type);
}

const InstanceType* Catalog::Find(std::string_view name) const {
  const auto place = places_.find(Lowercase(name));
  return place == places_.end() ? nullptr : &types_[place->second];
}

}  // namespace plimsoll
