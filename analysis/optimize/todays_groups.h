#pragma once

#include <plimsoll/analysis/optimize/settled.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/proto/optimize.pb.h>

// Today's node groups as one of the choices of `optimize`. `today` is where they settle.
namespace plimsoll {

// Whether it has --headroom, --survive, --zones or --disk, which only new groups are made to meet.
bool AsksForLayout(const OptimizeQuestion& question);

// Whether they have prices that are not mere estimates, and meet all that the question asks for.
bool CanKeepTodaysGroups(const Settled& today, const OptimizeQuestion& question);

// Describes them as the answer, in place of any new groups that `result` has.
void KeepTodaysGroups(const Settled& today, const Rates& rates, results::Optimize& result);

// Sets the shares of the members' CPU and memory that are requested.
void SetUtilization(const Snapshot& snapshot, std::span<const NodeId> members,
                    results::Optimize::NodeGroup& row);

}  // namespace plimsoll
