#pragma once

#include <string>
#include <vector>

#include "gpus.h"
#include "trace.h"

namespace gpu_sharing {

// The free milli-GPU of a node that a typical next pod could not use.
class Fragmentation {
 public:
  // The typical pods are the commonest shapes, which make up 95% of `tasks`.
  Fragmentation(const std::vector<Task>& tasks, const std::vector<Machine>& machines);

  double Of(std::size_t machine, std::int64_t free_cpu, const NodeGpus& gpus) const;

 private:
  struct Typical {
    int cpu_milli;
    Need need;
    double weight;
    std::vector<bool> accepts;  // Each machine's model.
  };

  std::vector<Typical> typical_;
};

}  // namespace gpu_sharing
