#pragma once

#include <string>

namespace plimsoll {

// What the autoscaler last said of a node group, in its status ConfigMap.
struct GroupStatus {
  std::string name;  // The provider's.
  int min_size = 0;
  int max_size = 0;
  int target = 0;
  int registered = 0;
  bool healthy = true;
  std::string scale_up;  // InProgress, NoActivity, Backoff, Needed or NotNeeded.
  int scale_down_candidates = 0;
};

}  // namespace plimsoll
