#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/ids.h>

namespace plimsoll {

// What one cycle of the descheduler does. The views last as long as the Descheduler.
struct DescheduleReport {
  struct Eviction {
    PodId pod;
    NodeId node;  // Also for a finished pod, which the snapshot has on no node.
    std::string_view plugin;
    std::string_view profile;
    std::string reason;
    bool is_to_move = true;  // If not, a fresh start on the same node is all that is wanted.
  };

  // The pairs of pods that one run of RemovePodsViolatingInterPodAntiAffinity parts.
  struct Conflicts {
    std::string_view profile;
    int eviction_count = 0;
    PodList fewest;     // Evicting these would part the same pairs. Lowest priority first.
    bool exact = true;  // If not, fewer still may do.
  };

  std::vector<Eviction> evictions;  // In order, and each pod once.
  std::vector<Eviction> blocked;    // By a disruption budget, which `reason` names.
  std::vector<Conflicts> conflicts;
  // Sentences: which limit stopped an eviction, and why a plugin had nothing to do.
  std::vector<std::string> remarks;
};

}  // namespace plimsoll
