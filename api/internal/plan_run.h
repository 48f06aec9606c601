#pragma once

#include <span>

#include <plimsoll/api/internal/binding_limits.h>
#include <plimsoll/api/internal/study.h>

namespace plimsoll {

struct PlanRun {
  Answer<results::Plan> answer;  // As if there were nothing to compare it with.
  BindingLimits binding_limits;
};

// One plan, from the dump to where it settles.
PlanRun RunPlan(Cluster cluster, const Request& request, std::span<const LoadedChange> changes);

}  // namespace plimsoll
