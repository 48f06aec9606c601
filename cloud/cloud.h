#pragma once

#include <optional>
#include <span>
#include <vector>

#include <plimsoll/cloud/prices.h>
#include <plimsoll/cluster/remembered.h>

namespace plimsoll {

// A kind of machine that can be launched: an instance type in one zone, on demand or as spot.
struct Offering {
  // The node that the machine becomes, without a name. Its labels give the instance type and the
  // capacity type, and its `group` is the pool that it joins.
  Node node;
  Symbol zone;
  Price price;
};

// A period during which some offerings cannot be launched.
struct Outage {
  // The pool's offerings are sold out.
  static Outage StockOut(NodeGroupId pool) { return {.pool = pool}; }
  // Nodes that match the selector can be neither launched nor terminated, as when a zone fails
  // together with the cloud's API for it.
  static Outage OfNodes(Selector nodes) { return {.nodes = std::move(nodes)}; }

  // The offerings whose nodes would match the selector are sold out, in every pool.
  static Outage OfOfferings(Selector nodes) { return {.offerings = std::move(nodes)}; }

  bool operator==(const Outage&) const = default;

  NodeGroupId pool;
  std::optional<Selector> nodes;
  std::optional<Selector> offerings;
};

using MachineId = Id<struct MachineTag>;

// Launches machines, which join the cluster as nodes once they have booted, and terminates them.
class Cloud {
 public:
  struct Timing {
    Duration boot{};  // From a launch until the node is ready. It is zero in a plan.
    // How long the cloud takes to report that a node group is out of stock. Absent if it never
    // does.
    std::optional<Duration> stock_out_notice;
  };
  struct Machine {
    MachineId id;
    Offering offering;
    Time ready;
  };

  // `snapshot` must outlive the Cloud, and must already have all its pools.
  Cloud(Snapshot& snapshot, const Rates& rates);

  const Timing& timing() const { return timing_; }
  void set_timing(const Timing& timing) { timing_ = timing; }

  // Returns the offering that boots as `node`, whose `group` must be set.
  Offering OfferingOf(const Node& node) const;
  bool CanLaunch(const Offering& offering) const;
  // Starts a machine, and raises the pool's target size unless the target already includes the
  // machine. Returns none during an outage of the offering. Throws InputError past limits::kNodes.
  MachineId Launch(const Offering& offering, Time now);
  // Stops a machine that is still booting, and leaves the size of its pool as it is.
  void Cancel(MachineId id);
  void CancelAll(NodeGroupId pool);

  // The pool's machines that are still booting, oldest first.
  std::span<const Machine> BootingIn(NodeGroupId pool) const { return (*booting_)[pool]; }
  bool IsBooting(MachineId id) const;
  bool WasCancelled(MachineId id) const { return cancelled_->Contains(id); }
  // When the next machine is ready; kNever if none is booting.
  Time NextReady() const;
  // Adds each machine that has booted to the cluster, as a ready node.
  std::vector<NodeId> JoinBooted(Time now);

  bool CanTerminate(NodeId node) const { return !IsDown(snapshot_.node(node)); }
  // Removes the node with its NodeClaim, and lowers the size of its pool.
  void Terminate(NodeId node);

  const std::vector<Outage>& outages() const { return *outages_; }
  void BeginOutage(Outage outage) { outages_->push_back(std::move(outage)); }
  // Ends one outage equal to `outage`. Any others that are equal to it continue.
  void EndOutage(const Outage& outage);
  bool IsSoldOut(NodeGroupId pool) const;

 private:
  bool IsDown(const Node& node) const;
  Symbol NextName(const NodeGroup& pool);

  Snapshot& snapshot_;
  Rates rates_;
  Timing timing_;
  Remembered<IdVector<NodeGroupId, std::vector<Machine>>> booting_{snapshot_};
  Remembered<std::vector<Outage>> outages_{snapshot_};
  Remembered<IdSet<MachineId>> cancelled_{snapshot_};
  std::size_t launch_count_ = 0;
  int last_serial_ = 0;
};

// Throws InputError if the pools would be past limits::kNodes with `count` more nodes.
void CheckNodeLimit(const Snapshot& snapshot, int count);

}  // namespace plimsoll
