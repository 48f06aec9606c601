#pragma once

#include <span>
#include <string>
#include <vector>

#include <plimsoll/cluster/objects.h>
#include <plimsoll/config/platform.h>
#include <plimsoll/formats/advice/document.h>

namespace plimsoll {

// A KubeSchedulerConfiguration that fills the fullest node first.
std::string MostAllocatedConfiguration();

// How to have the platform's scheduler do that, and how to restart the workloads.
std::vector<AdviceFile> BinPackingFiles(std::span<const Object* const> workloads,
                                        Platform platform);

}  // namespace plimsoll
