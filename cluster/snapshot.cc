// The changes that a Snapshot takes, each with its entry in the journal.

#include <cassert>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {
namespace {

template <typename Key, typename Value>
Key TakeFreeSlot(std::vector<Key>& free, IdVector<Key, Value>& table, const Value& value) {
  const Key id = free.back();
  free.pop_back();
  table[id] = value;
  return id;
}

}  // namespace

NodeId Snapshot::AddNode(const Node& node) {
  const NodeId id = free_nodes_.empty() || open_trials_ > 0
                        ? cluster_.nodes.Add(node)
                        : TakeFreeSlot(free_nodes_, cluster_.nodes, node);
  Node& added = cluster_.nodes[id];
  if (!added.name) added.name = added.hostname = symbols::Nameless(id);
  IndexNode(id);
  Record({Change::Type::kAddedNode, id.index()});
  if (IsWatched()) watcher_->OnNodeChange(id, {.removed = true});
  return id;
}

void Snapshot::UpdateNode(NodeId id, const Node& node) {
  const Node old = cluster_.nodes[id];
  OnRevert([this, id, old] { SetNode(id, old); });
  SetNode(id, node);
  if (IsWatched()) watcher_->OnNodeChange(id, old);
}

void Snapshot::RemoveNode(NodeId id) {
  while (!PodsOn(id).empty()) RemovePod(PodsOn(id).back());
  Node removed = node(id);
  removed.removed = true;
  UpdateNode(id, removed);
}

PodId Snapshot::AddPod(const Pod& pod) {
  const PodId id = free_pods_.empty() || open_trials_ > 0
                       ? cluster_.pods.Add(pod)
                       : TakeFreeSlot(free_pods_, cluster_.pods, pod);
  IndexPod(id);
  Record({Change::Type::kAddedPod, id.index()});
  if (IsWatched()) watcher_->OnPodChange(id, {.state = Pod::State::kGone});
  return id;
}

void Snapshot::UpdatePod(PodId id, const Pod& pod) {
  const Pod old = cluster_.pods[id];
  const auto indexed = [](const Pod& each) {
    return std::tuple(each.cohort, each.state, each.node, each.payload, each.IsTerminating());
  };
  if (indexed(old) == indexed(pod)) {
    if (open_trials_ > 0) OnRevert([this, id, old] { cluster_.pods[id] = old; });
    cluster_.pods[id] = pod;
    if (IsWatched()) watcher_->OnPodChange(id, old);
    return;
  }
  if (open_trials_ > 0) {
    const auto place =
        old.node ? std::ranges::find(PodsOn(old.node), id) - PodsOn(old.node).begin() : 0;
    OnRevert([this, id, old, place] {
      SetPod(id, old);
      if (!old.node) return;
      PodList& neighbours = pods_on_[old.node];
      std::rotate(neighbours.begin() + place, neighbours.end() - 1, neighbours.end());
    });
  }
  SetPod(id, pod);
  if (IsWatched()) watcher_->OnPodChange(id, old);
}

void Snapshot::RemovePod(PodId id) {
  Pod gone = pod(id);
  gone.state = Pod::State::kGone;
  gone.node = {};
  UpdatePod(id, gone);
}

void Snapshot::Bind(PodId id, NodeId node) {
  std::uint32_t payload = 0;
  for (BindObserver* observer : observers_) payload = observer->Reserve(id, node).value_or(payload);
  Pod& pod = cluster_.pods[id];
  assert(pod.state == Pod::State::kPending && nodes_.Contains(node));
  pod.state = Pod::State::kBound;
  pod.node = node;
  pod.payload = payload;
  pending_.Erase(id);
  Record({Change::Type::kBound, id.index()});
  Seat(id);
  if (IsWatched()) {
    Pod before = pod;
    before.state = Pod::State::kPending;
    before.node = {};
    watcher_->OnPodChange(id, before);
  }
}

void Snapshot::Unbind(PodId id) {
  Pod unbound = pod(id);
  assert(unbound.state == Pod::State::kBound);
  unbound.state = Pod::State::kPending;
  unbound.node = {};
  unbound.payload = 0;
  UpdatePod(id, unbound);
}

void Snapshot::UpdateGroup(NodeGroupId id, NodeGroup group) {
  OnRevert([this, id, old = cluster_.groups[id]] { cluster_.groups[id] = old; });
  cluster_.groups[id] = std::move(group);
}

void Snapshot::Resize(NodeGroupId id, int size) {
  OnRevert([this, id, old = group(id).size] { cluster_.groups[id].size = old; });
  cluster_.groups[id].size = size;
}

void Snapshot::PutObject(Object object) {
  const ObjectKey key = object.key;
  OnRevert([this, key, old = SetObject(key, std::move(object))] { SetObject(key, old); });
}

void Snapshot::EraseObject(const ObjectKey& key) {
  OnRevert(
      [this, key = key, old = SetObject(ObjectKey(key), std::nullopt)] { SetObject(key, old); });
}

void Snapshot::SetReplicas(const ObjectKey& workload, int replicas) {
  const int old = std::exchange(cluster_.objects.ReplicasOf(workload), replicas);
  if (old != replicas)
    OnRevert([this, key = workload, old] { cluster_.objects.ReplicasOf(key) = old; });
}

void Snapshot::OnRevert(std::function<void()> undo) {
  if (open_trials_ == 0) return;
  undos_.push_back(std::move(undo));
  Record({Change::Type::kOther, 0});
}

void Snapshot::Undo(Change change) {
  switch (change.type) {
    case Change::Type::kBound: {
      const PodId id(change.index);
      Unseat(id);
      Pod& pod = cluster_.pods[id];
      pod.state = Pod::State::kPending;
      pod.node = {};
      pod.payload = 0;
      pending_.Insert(id);
      break;
    }
    case Change::Type::kAddedPod:
      UnindexPod(PodId(change.index));
      cluster_.pods.pop_back();
      break;
    case Change::Type::kAddedNode:
      UnindexNode(NodeId(change.index));
      cluster_.nodes.pop_back();
      break;
    case Change::Type::kOther:
      undos_.back()();
      undos_.pop_back();
      break;
  }
}

void Snapshot::EndTrial(std::size_t mark, bool committed) {
  for (; !committed && journal_.size() > mark; journal_.pop_back()) Undo(journal_.back());
  if (--open_trials_ == 0) {
    journal_.clear();
    undos_.clear();
  }
}

}  // namespace plimsoll
