#pragma once

#include <optional>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/scaleup/cloud.h>

namespace plimsoll {

// Boots what a group really boots, which need not be what the autoscaler expects: in the zone with
// the fewest members, and with whatever `spec.boots` says.
class SimulatedCloud final : public Cloud {
 public:
  struct Boot {
    NodeId node;
    bool detoured = false;  // The autoscaler wanted it in another zone, which will get its turn.
  };

  explicit SimulatedCloud(Snapshot& snapshot);

  bool CanBoot(NodeGroupId group) const override;
  bool CanDelete(NodeId node) const override { return !IsBarred(snapshot_.node(node)); }
  // Throws InputError past limits::kNodes.
  void IncreaseSize(NodeGroupId group, int count, const Node& expected) override;

  // What the group's next node is expected to be, until IncreaseSize says otherwise.
  void Expect(NodeGroupId group, const Node& expected) { expected_[group] = expected; }
  Node ExpectedOf(NodeGroupId group) const { return expected_[group].value_or(Node()); }

  // Adds a ready node for each that a group is short of its size.
  std::vector<Boot> BootUpcoming(Time now);

  // From now on no node boots: of that group, or that the selector would match. Nor does one
  // that it matches go, since an outage takes the cloud's controls with it.
  void StockOut(NodeGroupId group) { sold_out_.Insert(group); }
  void Bar(Selector nodes) { barred_.push_back(std::move(nodes)); }

  // What cannot boot in `other` cannot boot here either.
  void ShareOutagesOf(const SimulatedCloud& other) {
    sold_out_ = other.sold_out_;
    barred_ = other.barred_;
  }
  // The present trial will take back what it learns from now on.
  void JournalMemory() { snapshot_.RestoreOnRevert(expected_, sold_out_, barred_); }

 private:
  bool IsBarred(const Node& node) const;
  // One node for each zone that the group can boot in.
  std::vector<Node> Bootable(NodeGroupId group) const;
  Node InZone(Node node, Symbol zone) const;
  Node AsItBoots(Node node) const;
  Symbol NextName(const NodeGroup& group);

  Snapshot& snapshot_;
  IdVector<NodeGroupId, std::optional<Node>> expected_;
  IdSet<NodeGroupId> sold_out_;
  std::vector<Selector> barred_;
  int last_serial_ = 0;
};

// The conditions of a node that has been ready since `since`, or unreachable.
ConditionsId ReadyConditions(Dictionary& dictionary, bool ready, Time since);

}  // namespace plimsoll
