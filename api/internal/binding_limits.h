#pragma once

#include <map>
#include <string>
#include <vector>

#include <plimsoll/config/flags.h>
#include <plimsoll/engine/scaleup/loop_report.h>

namespace plimsoll {

// The limits that keep pods pending which a new node would fit, and flags that would raise them.
class BindingLimits {
 public:
  BindingLimits() = default;
  BindingLimits(const Cluster& cluster, const AutoscalerOptions& options,
                const std::vector<std::vector<Prospect>>& prospects);

  bool empty() const { return groups_.empty() && totals_.empty(); }

  // Settings that take them out of the way.
  std::vector<Setting> Lifted() const;
  // The least settings that allow a cluster which grew without them.
  std::vector<Setting> JustEnoughFor(const Cluster& grown) const;

 private:
  std::map<std::string, Bounds> groups_;
  std::map<std::string, Bounds> totals_;  // By flag.
};

}  // namespace plimsoll
