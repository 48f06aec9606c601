#pragma once

#include <map>
#include <string>
#include <vector>

#include <plimsoll/engine/plugins.h>

namespace plimsoll {

// One scheduler of a KubeSchedulerConfiguration.
struct Profile {
  Symbol scheduler_name = symbols::kDefaultScheduler;
  FilterOptions filters;
  ScoreOptions scores;
  std::map<std::string, int> weights;    // Of the plugins that score.
  int percentage_of_nodes_to_score = 0;  // 0: it depends on the cluster's size.
  bool preempts = true;
};

// The profiles of the cluster's KubeSchedulerConfiguration, with the default scheduler's first:
// that one has the defaults if there is no configuration for it. Throws InputError for what the
// real scheduler would refuse.
std::vector<Profile> CompileProfiles(Snapshot& snapshot, const Plugins& plugins);

}  // namespace plimsoll
