#pragma once

#include <string_view>

#include <plimsoll/plimsoll.h>

#include "fragmentation.h"
#include "trace.h"

namespace gpu_sharing {

struct Allocation {
  std::int64_t milli_gpu = 0;  // At the end.
  // The paper's measure: of the capacity, averaged over the samples whose demand rounds to the
  // last whole percent.
  double percent = 0;
};

// Offers pods one by one to empty nodes. None leaves, and one that fits nowhere is dropped.
class Experiment {
 public:
  // These throw plimsoll::InputError.
  Experiment(const std::filesystem::path& folder, const std::string& pod_list);
  Allocation Run(std::string_view policy, std::uint64_t seed) const;

  bool HasRecordedDraw(std::uint64_t seed) const { return draws_.contains(seed); }

 private:
  std::vector<Machine> machines_;
  std::vector<Task> tasks_;
  std::map<std::uint64_t, Draw> draws_;
  Fragmentation fragmentation_;
  plimsoll::Cluster cluster_;  // With a node for each machine, and a pending pod for each task.
};

}  // namespace gpu_sharing
