#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include <plimsoll/base/fields.h>
#include <plimsoll/cluster/ids.h>

namespace plimsoll {

// Every Dictionary interns these first. CPU is in millicores, and all else in whole units.
inline constexpr auto kStandardResources = std::to_array<std::string_view>(
    {"cpu", "memory", "ephemeral-storage", "pods", "nvidia.com/gpu"});
inline constexpr ResourceId kCpu{0};
inline constexpr ResourceId kMemory{1};
inline constexpr ResourceId kEphemeralStorage{2};
inline constexpr ResourceId kPodSlots{3};
inline constexpr ResourceId kGpu{4};

inline constexpr std::int64_t kMebibyte = std::int64_t{1} << 20;
inline constexpr std::int64_t kGibibyte = std::int64_t{1} << 30;

struct Amount {
  ResourceId resource;
  std::int64_t value = 0;
  auto Fields() const { return std::tie(resource, value); }
};

// Each resource at most once, in order of id.
using Amounts = std::vector<Amount>;

inline std::int64_t AmountOf(const Amounts& amounts, ResourceId resource) {
  for (const Amount& amount : amounts) {
    if (amount.resource == resource) return amount.value;
  }
  return 0;
}

inline void SetAmount(Amounts& amounts, Amount amount) {
  std::erase_if(amounts, [&](const Amount& each) { return each.resource == amount.resource; });
  amounts.insert(std::ranges::lower_bound(amounts, amount.resource, {}, &Amount::resource), amount);
}

struct CpuAndMemory {
  std::int64_t cpu = 0;
  std::int64_t memory = 0;
  auto Fields() const { return std::tie(cpu, memory); }
};

inline CpuAndMemory CpuAndMemoryOf(const Amounts& amounts) {
  return {AmountOf(amounts, kCpu), AmountOf(amounts, kMemory)};
}

// Whether a resource is one that a device plugin or an operator advertises.
inline bool IsExtendedResource(std::string_view name) {
  return name.find('/') != std::string_view::npos &&
         name.find("kubernetes.io/") == std::string_view::npos;
}

}  // namespace plimsoll
