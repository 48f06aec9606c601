#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <plimsoll/engine/scaleup/cluster_state.h>
#include <plimsoll/engine/scaleup/node_template.h>
#include <plimsoll/engine/scaleup/resource_totals.h>

namespace plimsoll {

// What is left under --cores-total, --memory-total and --gpu-total, counting nodes' capacity.
class ResourceBudget {
 public:
  struct Allowance {
    int nodes = 0;
    std::string_view flag;  // The tightest one; empty if none applies.
  };

  ResourceBudget(const Snapshot& snapshot, const ClusterState& state, const Templates& templates,
                 const AutoscalerOptions& options);

  // How many more nodes like this one it allows.
  Allowance For(const Node& node) const;

 private:
  struct Limit {
    ResourceTotal total;
    std::int64_t left = 0;
  };

  void Spend(const Node& node, std::int64_t count);

  const Dictionary& dictionary_;
  std::vector<Limit> limits_;
};

}  // namespace plimsoll
