#pragma once

#include <plimsoll/analysis/optimize/optimize.h>
#include <plimsoll/analysis/optimize/settled.h>
#include <plimsoll/api/api.h>

// Plans that follow one another, each from where the last one ended. They throw InputError. This
// header is not installed.
namespace plimsoll {

// A settled cluster, with the request under which to plan it further.
struct Stage : Settled {
  Request request;  // It has no changes.
};

// Keeps the groups as NodeGroup objects, as --save does. The next plan discovers the groups anew,
// and would otherwise forget what an empty one is like.
void StoreGroups(Cluster& cluster);

// Plans the request. The cluster's groups are then as --save would write them.
Stage SettleStage(Cluster cluster, Request request);

struct Redesign {
  Optimum optimum;
  Request request;  // Without the flags that describe today's groups.
};

// The cluster as it was read, with its groups and with the catalog of `today`.
Cluster OriginOf(Cluster cluster, const Stage& today);

// Finds the new node groups that cost least once the cluster has settled.
// analysis/optimize/optimize.h explains `origin`.
Redesign RedesignGroups(Cluster cluster, const Request& request, const OptimizeQuestion& question,
                        SpecialCapacity today, const Cluster* origin);

// Whether the cluster has a node that the Cluster Autoscaler manages.
bool HasAutoscaledGroups(const Cluster& cluster);

}  // namespace plimsoll
