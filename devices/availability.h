#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/devices/claim_spec.h>
#include <plimsoll/devices/inventory.h>

// The tests of one device against one option.
namespace plimsoll {

// A device that the search has chosen.
struct Pick {
  const ListedDevice* listed = nullptr;
  std::size_t claim = 0;  // Its place among the claims that are being allocated.
  const DeviceOption* option = nullptr;
  std::vector<CapacityShare> shares;  // Only of a device that allows multiple allocations.
};

// The index of the first selector that rejects the device or, if `is_error`, fails to evaluate for
// it.
struct SelectorStop {
  std::size_t place = 0;
  bool is_error = false;
};
// Absent if all the option's selectors select the device.
std::optional<SelectorStop> StoppingSelector(const DeviceOption& option,
                                             const ListedDevice& listed);

// Whether the device has each capacity that the option asks for, if nothing else used it.
bool IsLargeEnough(const DeviceOption& option, const ListedDevice& listed);

// Whether an allocated claim or one of `picks` keeps the device from `pick`.
bool IsTaken(const Pick& pick, std::span<const Pick> picks);

enum class UnavailableReason : std::uint8_t { kNone, kCounters, kTaint, kCapacity };

// What else keeps the device from `pick`, beside `picks`. If nothing does, it sets `pick.shares`.
UnavailableReason WhyUnavailable(Pick& pick, std::span<const Pick> picks, Dictionary& dictionary);

// The first of the device's taints that the option does not tolerate; null if there is none.
const kube::Device::Taint* UntoleratedTaint(const DeviceOption& option, const kube::Device& device);

}  // namespace plimsoll
