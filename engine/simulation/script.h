#pragma once

#include <functional>
#include <map>

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/engine/simulation/drains.h>
#include <plimsoll/engine/simulation/kubelets.h>
#include <plimsoll/engine/timeline/changes.h>

namespace plimsoll {

// Makes the scenario's changes when they are due, and ends those that last for a while.
class Script final : public Actor, private NodeChanges {
 public:
  // `on_change` is called after each. The references outlive it.
  Script(ControlPlane& plane, const Scenario& scenario, Kubelets& kubelets, Drains& drains,
         EventLog& log, std::function<void()> on_change);

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnPodChange(PodId id, const Pod& before) override;
  void OnNodeChange(NodeId id, const Node& before) override;

 private:
  struct Outage {
    Node healthy;
    int causes = 0;  // Failures may overlap.
  };

  void Begin(const Scenario::Event& event);
  // Has `undo` called when the present event ends, if it does.
  void AtEnd(std::function<void()> undo);
  // The same for each of the nodes that is still there by then.
  void AtEnd(const std::vector<NodeId>& nodes, std::function<void(NodeId)> undo);

  NodeTargets Find(std::string_view nodes) override;
  void Drain(const std::vector<NodeId>& nodes) override;
  void Fail(const NodeTargets& targets) override;
  void StockOut(NodeGroupId group) override;
  void DeleteGroup(NodeGroupId id) override;
  void Recover(NodeId id);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  Kubelets& kubelets_;
  Drains& drains_;
  EventLog& log_;
  std::function<void()> on_change_;
  std::multimap<Time, std::function<void()>> cues_;
  std::optional<Duration> length_;  // Of the present event.
  std::map<NodeId, Outage> outages_;
  Agenda<PodId> evictions_;  // From nodes that have failed.
};

}  // namespace plimsoll
