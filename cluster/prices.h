#pragma once

#include <plimsoll/cluster/catalog.h>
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

// Its group's price as it stands; else, less the discount, the catalog's for its type, or an
// estimate from its capacity. `node` may be a template.
Price PriceOf(const Cluster& cluster, const Node& node, const Rates& rates);

// Less the discount. Without a spot price it is estimated from the one on demand; absent if the
// catalog gives neither.
std::optional<Price> PriceOf(const InstanceType& type, bool spot, const Rates& rates);

// The catalog's row for the node's label, or else for its group's type. Null if there is none.
const InstanceType* CatalogTypeOf(const Cluster& cluster, const Node& node);

}  // namespace plimsoll
