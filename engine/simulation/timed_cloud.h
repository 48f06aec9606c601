#pragma once

#include <deque>

#include <plimsoll/base/random.h>
#include <plimsoll/cluster/scenario.h>
#include <plimsoll/engine/simulation/actor.h>
#include <plimsoll/engine/simulation/agenda.h>
#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// Brings each group to its size, with machines that take time to boot and may be interrupted.
class TimedCloud final : public Actor {
 public:
  struct Booting {
    Node node;
    Time ready;
  };
  struct Group {
    int members = 0;
    std::deque<Booting> booting;  // Oldest first.
    double interruptions_per_month = 0;
    int interruption_count = 0;
  };

  // The arguments outlive it. Throws InputError.
  TimedCloud(ControlPlane& plane, const Scenario& scenario, EventLog& log);

  void RunOnce(Time now) override;
  Time NextWake() const override;
  void OnNodeChange(NodeId id, const Node& before) override;

  const Group& operator[](NodeGroupId group) const { return groups_[group]; }
  // The nodes that the group is to have, and for which the cloud has no machine.
  int Shortage(NodeGroupId group) const;

 private:
  void DrawLifetime(NodeId node);
  void Reconcile(NodeGroupId id, Time now);

  ControlPlane& plane_;
  Snapshot& snapshot_;
  Duration startup_;
  EventLog& log_;
  Random random_;
  NodeInspector inspector_;
  IdVector<NodeGroupId, Group> groups_;
  Agenda<NodeId> interruptions_;
  Agenda<NodeId> starting_;  // Those that were so in the input.
};

}  // namespace plimsoll
