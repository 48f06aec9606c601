#pragma once

#include <string>
#include <string_view>

#include <plimsoll/api/internal/study.h>

namespace plimsoll {

// Why a workload has fewer pods running than it wants, in a few plain words.
struct Holdup {
  std::string_view cause;  // Resources, Volume, Spread, ...
  std::string text;
};

// `pending` is one of its pods that has no node, or none if it has no such pod. With `may_grow`,
// the text also says why the autoscaler is no help.
Holdup HoldupOf(Study& study, const std::string& workload, PodId pending, bool may_grow);

}  // namespace plimsoll
