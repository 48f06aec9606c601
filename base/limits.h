#pragma once

#include <cstddef>
#include <cstdint>

// Input past these is refused. docs/input.md states them for users.
namespace plimsoll::limits {

// Kubernetes supports 5,000 nodes and 150,000 pods; the largest managed clusters have 130,000
// nodes.
inline constexpr std::size_t kNodes = 500'000;
inline constexpr std::size_t kPods = 5'000'000;
inline constexpr std::size_t kOtherObjects = 5'000'000;

// Of one file, unpacked. With managed fields, 150,000 pods take about 4 GiB.
inline constexpr std::uint64_t kInputBytes = std::uint64_t{64} << 30;

// Each distinct resource is a column over all nodes.
inline constexpr std::size_t kResources = 512;

// Of one resource on one pod or node. Doubles hold every integer up to here, and a score can
// multiply it by 100.
inline constexpr std::int64_t kAmount = std::int64_t{1} << 53;

// Of a simulation: its length, the samples in its series, and the runs of a sweep.
inline constexpr int kSimulatedDays = 3'660;
inline constexpr std::int64_t kSamples = 1'000'000;
inline constexpr std::size_t kSweepRuns = 100'000;

// The API server stores no object above 1.5 MiB, or about ten times that once kubectl indents it.
inline constexpr std::size_t kObjectBytes = std::size_t{64} << 20;
inline constexpr std::size_t kNesting = 200;

// What the anchors and aliases of one YAML file may copy in all.
inline constexpr std::size_t kAliasBytes = std::size_t{256} << 20;

// Items without a `kind` have to wait in memory if their list gives its own only after them.
inline constexpr std::size_t kWaitingBytes = std::size_t{512} << 20;

// Of CSV files.
inline constexpr std::size_t kRowBytes = std::size_t{1} << 20;
inline constexpr std::size_t kRows = 20'000'000;
inline constexpr std::size_t kInstanceTypes = 100'000;

}  // namespace plimsoll::limits
