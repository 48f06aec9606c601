#pragma once

#include <array>
#include <memory>
#include <string_view>

#include <plimsoll/plimsoll.h>

#include "fragmentation.h"

namespace gpu_sharing {

inline constexpr auto kPolicies = std::to_array<std::string_view>(
    {"Random", "DotProd", "GpuClustering", "GpuPacking", "BestFit", "FGD"});

// One of kPolicies. The references outlive it.
std::unique_ptr<plimsoll::Scorer> MakePolicy(std::string_view name, plimsoll::Snapshot& snapshot,
                                             const Fragmentation& fragmentation,
                                             plimsoll::Random& random);

}  // namespace gpu_sharing
