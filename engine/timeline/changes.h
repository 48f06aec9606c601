#pragma once

#include <span>
#include <string>

#include <plimsoll/cluster/manifest.h>
#include <plimsoll/config/change.h>
#include <plimsoll/engine/timeline/planner.h>

namespace plimsoll {

// A change with all that it needs from outside.
struct LoadedChange {
  Change change;
  std::string default_namespace;
  Manifests manifests;  // For --apply.
};

// Puts into the cluster the applied objects that configure a component, such as NodeGroups. The
// components are set up once, so these have to be there before them.
void ApplyConfiguration(std::span<const LoadedChange> changes, Cluster& cluster);

// Applies all but those, and enters in the ledger what the API server would refuse.
void ApplyManifests(Controllers& controllers, const Manifests& manifests);

// Makes the rest of a change. What it leaves to controllers is done when they next run, except
// that a drain settles the cluster as it goes. Throws InputError, which names the change.
void MakeChange(const LoadedChange& change, Planner& planner);

}  // namespace plimsoll
