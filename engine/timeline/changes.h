#pragma once

#include <span>
#include <string>

#include <plimsoll/cluster/manifest.h>
#include <plimsoll/config/change.h>
#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {

// The changes that take time where there is a clock.
class NodeChanges {
 public:
  virtual ~NodeChanges() = default;
  virtual NodeTargets Find(std::string_view nodes) = 0;
  virtual void Drain(const std::vector<NodeId>& nodes) = 0;
  virtual void Fail(const NodeTargets& targets) = 0;
  virtual void StockOut(NodeGroupId group) = 0;
  virtual void DeleteGroup(NodeGroupId group) = 0;
};

// Whether objects of this kind configure a component.
bool IsConfiguration(Kind kind);

// Puts into the cluster the applied objects that configure a component, such as NodeGroups. The
// components are set up once, so these have to be there before them.
void ApplyConfiguration(std::span<const LoadedChange> changes, Cluster& cluster);

// Applies all but those, and enters in the ledger what the API server would refuse.
void ApplyManifests(Controllers& controllers, const Manifests& manifests);

// Makes the rest of a change. What it leaves to controllers is done when they next run. Throws
// InputError, which names the change.
void MakeChange(const LoadedChange& change, ControlPlane& plane, NodeChanges& nodes);
// The same in a plan, where a drain settles the cluster as it goes.
void MakeChange(const LoadedChange& change, Planner& planner);

}  // namespace plimsoll
