#pragma once

#include <string>
#include <utility>
#include <vector>

#include <plimsoll/api/api.h>

#include "support/test_cluster.h"

namespace plimsoll::test {

// What the autoscaler's next loop adds: "GROUP +COUNT" for each group that grows.
inline Names IncreasesIn(Cluster cluster, std::vector<Setting> settings = {}) {
  const results::ExplainScaleUp loop =
      ExplainScaleUp(std::move(cluster), {.settings = std::move(settings)}).result;
  Names increases;
  for (const results::Resize& each : loop.increases()) {
    increases.push_back(each.node_group() + " +" + std::to_string(each.to() - each.from()));
  }
  return increases;
}

}  // namespace plimsoll::test
