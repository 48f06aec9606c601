#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/scaleup/cloud.h>

namespace plimsoll {

// Boots what a group really boots, which need not be what the autoscaler expects: in the zone with
// the fewest members, and with whatever `spec.boots` says.
class SimulatedCloud final : public Cloud {
 public:
  struct Machine {
    Node node;              // Without a name, until it joins.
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

  // The group's next `count` machines, beside its members and those that are `booting`; none if it
  // cannot boot.
  std::vector<Machine> Launch(NodeGroupId group, int count,
                              std::span<const Node> booting = {}) const;
  // One for each node that a group is short of its size. A group that cannot boot gives those up.
  std::vector<Machine> LaunchUpcoming();
  // Adds the machine to the cluster, ready.
  NodeId Join(Node node, Time now);

  // From now on no node boots: of that group, or that the selector would match. Nor does one
  // that it matches go, since an outage takes the cloud's controls with it.
  void StockOut(NodeGroupId group) { sold_out_.push_back(group); }
  void Bar(Selector nodes) { barred_.push_back(std::move(nodes)); }

  // Each ends one of those.
  void Restock(NodeGroupId group) { sold_out_.erase(std::ranges::find(sold_out_, group)); }
  void Unbar(const Selector& nodes) { barred_.erase(std::ranges::find(barred_, nodes)); }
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
  std::vector<NodeGroupId> sold_out_;
  std::vector<Selector> barred_;
  int last_serial_ = 0;
};

// The conditions of a node that has been ready since `since`, or unreachable.
ConditionsId ReadyConditions(Dictionary& dictionary, bool ready, Time since);

}  // namespace plimsoll
