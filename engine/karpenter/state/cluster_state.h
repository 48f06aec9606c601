#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/base/present.h>
#include <plimsoll/engine/karpenter/pods/volumes.h>
#include <plimsoll/engine/karpenter/state/context.h>

namespace plimsoll::karpenter {

// A place for pods: one of a ClusterState's hosts or, after those, a NodeClaim of one pass.
using HostId = Id<struct HostTag>;
// Hosts of one class have the same taints, and the same labels but for their hostnames.
using HostClassId = Id<struct HostClassTag>;

// A Node, a NodeClaim, or the two together.
struct Host {
  NodeId node;                     // None while the machine is on its way.
  std::optional<NodeClaim> claim;  // Absent if Karpenter does not manage the node.
  const Pool* pool = nullptr;      // By its label; null if there is no such NodePool.

  // Until the node is initialized, these are what Karpenter expects it to have by then.
  Symbol name;
  Symbol hostname;
  LabelSetId labels;
  TaintsId taints;
  AmountsId capacity;
  AmountsId allocatable;
  HostClassId host_class;

  std::vector<HostPort> ports;
  std::vector<Attachment> attachments;
  Time fresh_until = kNoTime;  // The end of `consolidateAfter`.
  bool is_initialized = true;
  bool is_deleting = false;
  bool is_draining = false;   // It is deleting, and Plimsoll has begun its drain.
  bool is_nominated = false;  // A pass has counted on it for a pod.
  bool takes_pods = true;
};

// What a running Karpenter knows that no object shows.
struct Memory {
  struct OfNode {
    Time last_pod_event = kNoTime;
    Time nominated_until = kNoTime;
  };

  IdVector<NodeId, OfNode> nodes;
  std::vector<Selector> avoided_offerings;
};

// The cluster as Karpenter sees it at one moment. It is out of date after any change to the
// snapshot.
class ClusterState {
 public:
  // `context` must outlive this object. Throws InputError.
  ClusterState(Context& context, Present now, const Memory& memory = {});

  Context& context() const { return context_; }
  Present now() const { return now_; }
  const Pools& pools() const { return *pools_; }
  const std::shared_ptr<const Pools>& shared_pools() const { return pools_; }

  // Initialized hosts come first, and then they are in order of name.
  const IdVector<HostId, Host>& hosts() const { return hosts_; }
  const Host& operator[](HostId id) const { return hosts_[id]; }
  HostId HostOf(NodeId node) const { return by_node_[node]; }
  const PodList& PodsOn(HostId id) const;
  Symbol LabelOf(HostId id, Symbol key) const {
    return context_.dictionary[hosts_[id].labels].Get(key);
  }
  bool IsFresh(HostId id) const { return !now_.HasReached(hosts_[id].fresh_until); }
  void Nominate(HostId id) { hosts_[id].is_nominated = true; }

  std::size_t host_class_count() const { return host_class_count_; }
  // What the host has left, by the index of each resource.
  std::span<const std::int64_t> RoomOn(HostId id) const {
    return std::span(room_).subspan(id.index() * width_, width_);
  }

  // Karpenter does nothing while a NodeClaim is waiting to be launched.
  bool HasUnlaunchedClaim() const { return has_unlaunched_claim_; }

  // Returns the requirements of a host's labels with its hostname, which they otherwise leave out.
  RequirementsId WithHostname(RequirementsId requirements, HostId id) const;

 private:
  void AddNode(NodeId id, std::optional<NodeClaim> claim, const Memory& memory);
  void AddMachine(NodeClaim claim);
  void Add(Host host, Memory::OfNode remembered);
  void ExpectStarted(Host& host);
  void MeasureRoom(HostId id);

  Context& context_;
  Present now_;
  std::shared_ptr<const Pools> pools_;
  IdVector<HostId, Host> hosts_;
  IdVector<NodeId, HostId> by_node_;
  std::size_t host_class_count_ = 0;
  std::size_t width_ = 0;
  std::vector<std::int64_t> room_;
  bool has_unlaunched_claim_ = false;
};

inline bool NamesHostname(const RequirementTable& table, RequirementsId requirements) {
  return table[requirements].Find(symbols::kHostname) != nullptr;
}

}  // namespace plimsoll::karpenter
