#pragma once

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

inline constexpr double kHoursInMonth = 730;

struct Price {
  double hourly = 0;
  bool estimated = false;  // Some of it comes from Rates.

  Price& operator+=(Price other) {
    hourly += other.hourly;
    estimated |= other.estimated;
    return *this;
  }
};

// Its group's price, or else an estimate from its capacity. `node` may be a template.
Price PriceOf(const Cluster& cluster, const Node& node, const Rates& rates);

}  // namespace plimsoll
