#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <plimsoll/base/random.h>
#include <plimsoll/base/registry.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// What growing one group would take, and whom it would help.
struct ScaleUpOption {
  NodeGroupId group;
  Node node;  // Its template.
  int node_count = 0;
  PodList pods;
};

// A link in the chain that chooses among options.
class Expander {
 public:
  virtual ~Expander() = default;

  // Erases all but the best of `options`, of which there are several. One must be left.
  virtual void Narrow(std::vector<const ScaleUpOption*>& options) = 0;

  // What it makes of one option, for people: "wastes 12% of CPU and 40% of memory".
  virtual std::string Describe(const ScaleUpOption& option) const = 0;
};

// The priority expander's ConfigMap: regular expressions for groups' names, by priority.
using GroupPriorities = std::map<int, std::vector<std::string>>;

// All of it outlives the expander.
struct ExpanderInputs {
  Snapshot& snapshot;
  const Options& options;
  const GroupPriorities& priorities;
  Random& random;
};

using ExpanderRegistry = Registry<std::function<std::unique_ptr<Expander>(const ExpanderInputs&)>>;

ExpanderRegistry DefaultExpanders();

// Erases all options but those with the lowest `cost(option)`.
void KeepLowest(std::vector<const ScaleUpOption*>& options, auto cost) {
  std::vector<const ScaleUpOption*> best;
  decltype(cost(*options.front())) lowest{};
  for (const ScaleUpOption* option : options) {
    const auto own = cost(*option);
    if (best.empty() || own < lowest) {
      best.clear();
      lowest = own;
    }
    if (own == lowest) best.push_back(option);
  }
  options = std::move(best);
}

}  // namespace plimsoll
