#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the commands for capacity planning are asked. Each member is the flag of the same name.
namespace plimsoll {

struct CapacityQuestion {
  std::vector<std::string> workloads;  // Each "KIND/[NAMESPACE/]NAME", or "all".
  std::vector<std::string> except;
  std::optional<int> up_to;  // The most replicas to add in all.
};

enum class Mishap : std::uint8_t { kFail, kReclaim, kDrain };

struct ResilienceQuestion {
  std::string by = "node";   // Or "zone", "spot", or a label's key.
  std::optional<Mishap> as;  // By default nodes and spot are reclaimed, and the rest fail.
};

struct OptimizeQuestion {
  enum class Survive : std::uint8_t { kNothing, kNode, kZone };

  // By default this many, or as many as the workloads cannot do without.
  static constexpr int kUsualMostGroups = 8;

  std::optional<int> max_groups;
  double headroom = 0;  // The share of each node's CPU and memory that stays free.
  Survive survive = Survive::kNothing;
  std::vector<std::string> zones;
  std::optional<int> disk_gib;

  // What a workload may move to, besides what it runs on today.
  bool allow_any_architecture = false;
  bool allow_spot = false;
  bool allow_any_gpu_model = false;
  bool allow_burstable = false;

  // Of instance types. A family may end in '*'.
  std::vector<std::string> families;
  std::vector<std::string> exclude_families;
  double min_cpu = 0;
  std::optional<double> max_cpu;
  double min_memory_gib = 0;
  std::optional<double> max_memory_gib;
};

}  // namespace plimsoll
