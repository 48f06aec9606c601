#pragma once

#include <span>
#include <string>
#include <vector>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/formats/advice/document.h>

namespace plimsoll {

// The top-level workloads of `before` whose containers have other resources in `after`.
std::vector<const Object*> ResizedWorkloads(const Cluster& before, const Cluster& after);

// A patch for each of those, and then the script that applies them. Empty if there are none.
std::vector<AdviceFile> ResourcePatches(const Cluster& before, const Cluster& after);

// Sorts the fixes of `explain nodes` into a script and a list of the autoscaler's flags.
std::vector<AdviceFile> FixFiles(std::span<const std::string> fixes);

}  // namespace plimsoll
