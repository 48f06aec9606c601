#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <typeindex>
#include <vector>

#include <plimsoll/cluster/census/census.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/openings.h>
#include <plimsoll/cluster/resource_columns.h>

namespace plimsoll {

// Plugin state that tracks where pods are bound. When a trial is reverted, the observer receives
// the opposite changes through OnBind and OnUnbind, so it needs no undo logic of its own.
class BindObserver {
 public:
  virtual ~BindObserver() = default;

  // The reserve stage, which every bind passes through, in the scheduler and in what-ifs alike.
  // Reserve is called just before the pod is bound, and Unreserve just before it leaves its node.
  // Both may write objects, such as the claim for a device. The journal undoes those writes, so a
  // revert calls neither. One observer may return a payload for the pod, such as the GPU it gets.
  virtual std::optional<std::uint32_t> Reserve(PodId /*pod*/, NodeId /*node*/) {
    return std::nullopt;
  }
  virtual void Unreserve(PodId /*pod*/, NodeId /*node*/) {}

  // `pod.node` and `pod.payload` say where the pod is bound, or for OnUnbind where it was.
  virtual void OnBind(PodId id, const Pod& pod) = 0;
  virtual void OnUnbind(PodId id, const Pod& pod) = 0;

  // Is called after an object has changed, by a revert too. Either pointer may be null.
  virtual void OnObjectChange(const Object* /*old*/, const Object* /*fresh*/) {}
};

// Is told of each permanent change. Outside a trial, the call comes just after the change. Inside
// one, it comes when the outermost trial commits, once for each pod and node that changed. The
// watcher must not change the snapshot.
class ChangeWatcher {
 public:
  virtual ~ChangeWatcher() = default;
  // For a new pod `before` is in the state kGone, and for a new node it is `removed`.
  virtual void OnPodChange(PodId id, const Pod& before) = 0;
  virtual void OnNodeChange(NodeId id, const Node& before) = 0;
};

// A cluster with indexes for fast queries and changes: which pod is where, and what is free on each
// node. A journal undoes the changes made in a Trial.
//
// A snapshot belongs to one thread; another thread builds its own from a copy of `cluster()`.
// References to pods and nodes are valid until the next AddPod or AddNode.
class Snapshot {
 public:
  // A what-if. Unless committed, it undoes on destruction every change made since its construction,
  // at a cost proportional to those changes. Trials nest.
  class Trial {
   public:
    explicit Trial(Snapshot& snapshot)
        : snapshot_(snapshot),
          mark_(snapshot.journal_.size()),
          openings_(snapshot.openings_.end()) {
      ++snapshot.open_trials_;
    }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() { snapshot_.EndTrial(mark_, openings_, committed_); }

    // Keeps the changes, though an enclosing trial can still undo them.
    void Commit() { committed_ = true; }

   private:
    Snapshot& snapshot_;
    std::size_t mark_;
    Openings::Mark openings_;
    bool committed_ = false;
  };

  // A trial that also restores the components' Remembered state (see remembered.h). Use it when
  // control loops run inside the what-if. It costs a copy of all that state.
  class FullTrial : public Trial {
   public:
    explicit FullTrial(Snapshot& snapshot);
  };

  // A trial that is always reverted, and in which no node may be scored and no Namespace changed.
  // It skips updating the tallies for scores, which saves time when the autoscaler moves millions
  // of pods.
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
  // Gives up the cluster. The snapshot must not be used afterwards.
  Cluster Release() && { return std::move(cluster_); }
  const Dictionary& dictionary() const { return cluster_.dictionary; }
  Dictionary& dictionary() { return cluster_.dictionary; }
  const Objects& objects() const { return cluster_.objects; }
  Notes& notes() { return cluster_.notes; }
  Census& census() { return census_; }
  const Census& census() const { return census_; }
  const ResourceColumns& columns() const { return columns_; }
  const Openings& openings() const { return openings_; }

  const Pod& pod(PodId id) const { return cluster_.pods[id]; }
  const Cohort& cohort(PodId id) const { return dictionary()[pod(id).cohort]; }
  const Shape& shape(PodId id) const { return dictionary().ShapeOf(pod(id).cohort); }
  PodStatus status(PodId id) const { return dictionary()[pod(id).status]; }
  bool IsAvailable(PodId id) const { return cluster_.IsAvailable(pod(id)); }
  const Node& node(NodeId id) const { return cluster_.nodes[id]; }
  const NodeGroup& group(NodeGroupId id) const { return cluster_.groups[id]; }

  const NodeSet& nodes() const { return nodes_; }
  const NodeSet& cordoned_nodes() const { return cordoned_; }
  // The nodes with a PreferNoSchedule taint.
  const NodeSet& prefer_no_schedule_nodes() const { return prefer_no_schedule_; }
  const IdSet<PodId>& pending_pods() const { return pending_; }
  IdRange<NodeGroupId> groups() const { return cluster_.groups.ids(); }
  // The node's pods, in the order in which they were bound.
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

  // A version for caches, which rises whenever one of the 64 nodes in that Word changes.
  std::uint64_t NodeVersion(std::size_t word) const { return node_versions_[word]; }
  // Versions that rise whenever any object changes, or any object of `kinds`. Changes to replica
  // counts, disruption budgets and quota usage are left out: they are frequent and affect no
  // filter.
  std::uint64_t object_version() const { return object_version_; }
  std::uint64_t object_version(KindSet kinds) const;

  // A node without a name gets a unique name and hostname.
  NodeId AddNode(const Node& node);
  // The node's pods stay bound to it.
  void UpdateNode(NodeId id, const Node& node);
  // Removes the node's pods too.
  void RemoveNode(NodeId id);

  // A pod in the state kBound is put on its node. No method here checks that a pod fits.
  PodId AddPod(const Pod& pod);
  void UpdatePod(PodId id, const Pod& pod);
  void SetStatus(PodId id, StatusId status);
  void RemovePod(PodId id);
  // The pod must be pending.
  void Bind(PodId id, NodeId node);
  // The pod must be bound, and becomes pending.
  void Unbind(PodId id);

  void UpdateGroup(NodeGroupId id, NodeGroup group);
  void Resize(NodeGroupId id, int size);

  // Creates the object, or replaces the one with the same key.
  void PutObject(Object object);
  void EraseObject(ObjectKey key);
  // Changes the count in place, so pointers to the workload's Object stay valid.
  void SetReplicas(const ObjectKey& workload, int replicas);

  bool IsInTrial() const { return open_trials_ > 0; }
  // Registers `undo` to run if the current trial is reverted. Does nothing outside a trial.
  void OnRevert(std::function<void()> undo);
  // Has each FullTrial call `save` at its start, for as long as `save` lives. See remembered.h.
  void SaveInFullTrials(const std::shared_ptr<std::function<void()>>& save);

  // Tells `observer` of every pod that is bound now, and of each change until it is detached.
  void Attach(BindObserver& observer);
  void Detach(BindObserver& observer) { std::erase(observers_, &observer); }

  // Returns this snapshot's single instance of State, a BindObserver that plugins share. It is
  // constructed from the snapshot and attached on first use, so each snapshot has its own.
  template <std::derived_from<BindObserver> State>
  State& Attached() {
    std::unique_ptr<BindObserver>& state = states_[typeid(State)];
    if (!state) Attach(*(state = std::make_unique<State>(*this)));
    return static_cast<State&>(*state);
  }
  // The same instance, or null if it has not been used yet.
  template <std::derived_from<BindObserver> State>
  State* IfAttached() const {
    if (states_.empty()) return nullptr;
    const auto found = states_.find(typeid(State));
    return found != states_.end() ? static_cast<State*>(found->second.get()) : nullptr;
  }

  // Pass null to remove the watcher.
  void SetWatcher(ChangeWatcher* watcher) { watcher_ = watcher; }

  // Lets a pod or node that is later added outside a trial reuse the id of a removed one. A long
  // simulation then needs no more memory than at its peak.
  void Recycle(PodId id) { free_pods_.push_back(id); }
  void Recycle(NodeId id) { free_nodes_.push_back(id); }

 private:
  // The commonest changes are plain entries; the rest keep a closure in `undos_`.
  struct Change {
    enum class Type : std::uint8_t {
      kBound,
      kUnbound,
      kAddedPod,
      kUpdatedPod,
      kAddedNode,
      kUpdatedNode,
      kOther
    };
    Type type;
    std::uint32_t index = 0;
    // The pod's previous node, its position in PodsOn, and its payload.
    NodeId node;
    std::uint32_t place = 0;
    std::uint32_t payload = 0;
  };

  void Record(Change change) {
    if (open_trials_ > 0) journal_.push_back(change);
  }
  bool IsWatched() const { return watcher_ != nullptr && open_trials_ == 0; }
  void NoteOpening(NodeId node) {
    if (open_trials_ == 0) openings_.Trim();
    openings_.Add(node);
  }
  void EndTrial(std::size_t mark, Openings::Mark openings, bool committed);
  void Undo(const Change& change);
  // Tells the watcher the net effect of the changes in the journal.
  void Publish();
  void Unreserve(PodId id);
  void RecordPlace(Change::Type type, PodId id);
  void RestorePlace(const Change& change);

  // These keep the indexes in step with `cluster_`, and record nothing.
  void IndexNode(NodeId id);
  void UnindexNode(NodeId id);
  void IndexPod(PodId id);
  void UnindexPod(PodId id);
  void CountOnNode(PodId id, int sign);
  void AddToNode(PodId id);
  void RemoveFromNode(PodId id);
  void PutOn(PodId id, NodeId node, std::uint32_t payload);
  void TakeOff(PodId id);
  void SetNode(NodeId id, const Node& node);
  void SetPod(PodId id, const Pod& pod);
  std::optional<Object> SetObject(const ObjectKey& key, std::optional<Object> object);

  Cluster cluster_;
  ResourceColumns columns_;
  Census census_;
  Openings openings_;
  NodeSet nodes_;
  NodeSet cordoned_;
  NodeSet prefer_no_schedule_;
  IdSet<PodId> pending_;
  IdVector<NodeId, PodList> pods_on_;
  IdVector<NodeId, int> terminating_on_;
  IdVector<NodeGroupId, int> member_counts_;
  IdVector<Symbol, NodeId> nodes_by_name_;
  IdVector<Symbol, int> nodes_with_image_;
  std::vector<std::uint64_t> node_versions_;
  std::uint64_t object_version_ = 0;
  std::array<std::uint64_t, 64>
      kind_versions_{};  // The `object_version_` of each kind's last change.
  std::vector<BindObserver*> observers_;
  std::map<std::type_index, std::unique_ptr<BindObserver>> states_;
  ChangeWatcher* watcher_ = nullptr;
  PodList free_pods_;
  std::vector<NodeId> free_nodes_;

  std::vector<Change> journal_;
  std::vector<Pod> old_pods_;    // For kUpdatedPod.
  std::vector<Node> old_nodes_;  // For kUpdatedNode.
  std::vector<std::function<void()>> undos_;
  std::vector<std::weak_ptr<std::function<void()>>> savers_;
  int open_trials_ = 0;
};

}  // namespace plimsoll
