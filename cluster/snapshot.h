#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <typeindex>
#include <vector>

#include <plimsoll/cluster/census/census.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/resource_columns.h>

namespace plimsoll {

// State of a plugin's own that follows the pods. A revert tells it of the opposite changes, so it
// needs no undo of its own.
class BindObserver {
 public:
  virtual ~BindObserver() = default;
  // The pod is about to be bound, by the scheduler or in a what-if. One observer may give it a
  // payload: which GPU it gets, say.
  virtual std::optional<std::uint32_t> Reserve(PodId /*pod*/, NodeId /*node*/) {
    return std::nullopt;
  }
  // `pod.node` and `pod.payload` say where it is, or was.
  virtual void OnBind(PodId id, const Pod& pod) = 0;
  virtual void OnUnbind(PodId id, const Pod& pod) = 0;
};

// Hears of each change that is made outside a trial, just after it. It must make none itself.
class ChangeWatcher {
 public:
  virtual ~ChangeWatcher() = default;
  // What is new was gone before: a pod was kGone, and a node `removed`.
  virtual void OnPodChange(PodId id, const Pod& before) = 0;
  virtual void OnNodeChange(NodeId id, const Node& before) = 0;
};

// A cluster that can be asked and changed quickly: which pod is where, what is free, and a journal
// that takes back whatever a Trial did.
//
// It belongs to one thread; another thread builds its own from a copy of `cluster()`. References to
// pods and nodes last until the next AddPod or AddNode.
class Snapshot {
 public:
  // A what-if. Unless committed, it undoes on destruction every change made since its construction,
  // at a cost proportional to those changes. Trials nest.
  class Trial {
   public:
    explicit Trial(Snapshot& snapshot) : snapshot_(snapshot), mark_(snapshot.journal_.size()) {
      ++snapshot.open_trials_;
    }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() { snapshot_.EndTrial(mark_, committed_); }

    // Keeps the changes, though an enclosing trial can still undo them.
    void Commit() { committed_ = true; }

   private:
    Snapshot& snapshot_;
    std::size_t mark_;
    bool committed_ = false;
  };

  // A trial that is always undone, and in which no node is scored and no Namespace changes. It
  // leaves the tallies for scores alone, which pays where the autoscaler moves pods by the million.
  class UnscoredTrial {
   public:
    explicit UnscoredTrial(Snapshot& snapshot)
        : census_(snapshot.census_), trial_(std::in_place, snapshot) {
      ++census_.unscored_trials_;
    }
    ~UnscoredTrial() {
      trial_.reset();
      --census_.unscored_trials_;
    }

   private:
    Census& census_;
    std::optional<Trial> trial_;
  };

  explicit Snapshot(Cluster cluster);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  const Cluster& cluster() const { return cluster_; }
  // The end of the snapshot.
  Cluster Release() && { return std::move(cluster_); }
  const Dictionary& dictionary() const { return cluster_.dictionary; }
  Dictionary& dictionary() { return cluster_.dictionary; }
  const Objects& objects() const { return cluster_.objects; }
  Notes& notes() { return cluster_.notes; }
  Census& census() { return census_; }
  const Census& census() const { return census_; }
  const ResourceColumns& columns() const { return columns_; }

  const Pod& pod(PodId id) const { return cluster_.pods[id]; }
  const Cohort& cohort(PodId id) const { return dictionary()[pod(id).cohort]; }
  const Shape& shape(PodId id) const { return dictionary().ShapeOf(pod(id).cohort); }
  PodStatus status(PodId id) const { return dictionary()[pod(id).status]; }
  bool IsAvailable(PodId id) const { return cluster_.IsAvailable(pod(id)); }
  const Node& node(NodeId id) const { return cluster_.nodes[id]; }
  const NodeGroup& group(NodeGroupId id) const { return cluster_.groups[id]; }

  const NodeSet& nodes() const { return nodes_; }
  const NodeSet& cordoned_nodes() const { return cordoned_; }
  // Those with a PreferNoSchedule taint.
  const NodeSet& shunned_nodes() const { return shunned_; }
  const IdSet<PodId>& pending_pods() const { return pending_; }
  IdRange<NodeGroupId> groups() const { return cluster_.groups.ids(); }
  // In order of arrival.
  const PodList& PodsOn(NodeId node) const { return pods_on_[node]; }
  bool HasTerminatingPods(NodeId node) const { return terminating_on_[node] > 0; }
  std::vector<NodeId> MembersOf(NodeGroupId group) const;
  int CountMembers(NodeGroupId group) const {
    return member_counts_.Has(group) ? member_counts_[group] : 0;
  }
  // None if no node has that name.
  NodeId FindNode(Symbol name) const;
  int NodesWithImage(Symbol image) const {
    return nodes_with_image_.Has(image) ? nodes_with_image_[image] : 0;
  }

  // These change whenever a node among those 64 does, and whenever an Object does: for caches.
  // Replicas, budgets and quotas change with every pod and bear on no filter, so of those only a
  // quota that comes or goes counts.
  std::uint64_t NodeVersion(std::size_t word) const { return node_versions_[word]; }
  std::uint64_t object_version() const { return object_version_; }

  // A node without a name gets one, and a hostname, that no other has.
  NodeId AddNode(const Node& node);
  // Its pods stay on it.
  void UpdateNode(NodeId id, const Node& node);
  // Its pods are removed with it.
  void RemoveNode(NodeId id);

  // A pod that is kBound goes onto its node. No change checks that a pod fits.
  PodId AddPod(const Pod& pod);
  void UpdatePod(PodId id, const Pod& pod);
  void SetStatus(PodId id, StatusId status);
  void RemovePod(PodId id);
  // The pod is pending.
  void Bind(PodId id, NodeId node);
  // The pod is bound, and becomes pending.
  void Unbind(PodId id);

  void UpdateGroup(NodeGroupId id, NodeGroup group);
  void Resize(NodeGroupId id, int size);

  // Creates or replaces.
  void PutObject(Object object);
  void EraseObject(const ObjectKey& key);
  // The workload stays the same Object.
  void SetReplicas(const ObjectKey& workload, int replicas);

  // Enters a change to someone else's state in the journal. Outside a trial it does nothing.
  void OnRevert(std::function<void()> undo);
  // The same for state that is small enough to copy.
  void RestoreOnRevert(auto&... states) {
    (OnRevert([&state = states, old = states] { state = old; }), ...);
  }

  // Tells `observer` of every pod that is bound now, and of each change until it is detached.
  void Attach(BindObserver& observer);
  void Detach(BindObserver& observer) { std::erase(observers_, &observer); }

  // This snapshot's one State: a BindObserver that plugins share. It is made from the snapshot and
  // attached when it is first asked for, so a copy of the cluster gets its own.
  template <std::derived_from<BindObserver> State>
  State& Attached() {
    std::unique_ptr<BindObserver>& state = states_[typeid(State)];
    if (!state) Attach(*(state = std::make_unique<State>(*this)));
    return static_cast<State&>(*state);
  }

  // Null for none.
  void SetWatcher(ChangeWatcher* watcher) { watcher_ = watcher; }

  // Lets a later pod or node, outside a trial, have the id of one that is gone: a long simulation
  // then needs no more room than its busiest moment.
  void Recycle(PodId id) { free_pods_.push_back(id); }
  void Recycle(NodeId id) { free_nodes_.push_back(id); }

 private:
  // The commonest changes are plain entries; the rest keep a closure in `undos_`.
  struct Change {
    enum class Type : std::uint8_t { kBound, kUnbound, kAddedPod, kUpdatedPod, kAddedNode, kOther };
    Type type;
    std::uint32_t index = 0;
    // Where a pod was: its node, its place among PodsOn, and its payload.
    NodeId node;
    std::uint32_t place = 0;
    std::uint32_t payload = 0;
  };

  void Record(Change change) {
    if (open_trials_ > 0) journal_.push_back(change);
  }
  bool IsWatched() const { return watcher_ != nullptr && open_trials_ == 0; }
  void EndTrial(std::size_t mark, bool committed);
  void Undo(const Change& change);
  void RecordSeat(Change::Type type, PodId id);
  void RestorePlace(const Change& change);

  // These keep the indexes in step with `cluster_`, and record nothing.
  void IndexNode(NodeId id);
  void UnindexNode(NodeId id);
  void IndexPod(PodId id);
  void UnindexPod(PodId id);
  void CountOnNode(PodId id, int sign);
  void Seat(PodId id);
  void Unseat(PodId id);
  void PutOn(PodId id, NodeId node, std::uint32_t payload);
  void TakeOff(PodId id);
  void SetNode(NodeId id, const Node& node);
  void SetPod(PodId id, const Pod& pod);
  std::optional<Object> SetObject(const ObjectKey& key, std::optional<Object> object);

  Cluster cluster_;
  ResourceColumns columns_;
  Census census_;
  NodeSet nodes_;
  NodeSet cordoned_;
  NodeSet shunned_;
  IdSet<PodId> pending_;
  IdVector<NodeId, PodList> pods_on_;
  IdVector<NodeId, int> terminating_on_;
  IdVector<NodeGroupId, int> member_counts_;
  IdVector<Symbol, NodeId> nodes_by_name_;
  IdVector<Symbol, int> nodes_with_image_;
  std::vector<std::uint64_t> node_versions_;
  std::uint64_t object_version_ = 0;
  std::vector<BindObserver*> observers_;
  std::map<std::type_index, std::unique_ptr<BindObserver>> states_;
  ChangeWatcher* watcher_ = nullptr;
  PodList free_pods_;
  std::vector<NodeId> free_nodes_;

  std::vector<Change> journal_;
  std::vector<Pod> old_pods_;  // For kUpdatedPod.
  std::vector<std::function<void()>> undos_;
  int open_trials_ = 0;
};

}  // namespace plimsoll
