// The methods that change a Snapshot. Each records its change in the journal.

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
  NoteOpening(id);
  Record({Change::Type::kAddedNode, id.index()});
  if (IsWatched()) watcher_->OnNodeChange(id, {.removed = true});
  return id;
}

void Snapshot::UpdateNode(NodeId id, const Node& node) {
  const Node old = cluster_.nodes[id];
  if (open_trials_ > 0) old_nodes_.push_back(old);
  Record({Change::Type::kUpdatedNode, id.index()});
  SetNode(id, node);
  if (!node.removed) NoteOpening(id);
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
  if (old.node && old.node != pod.node) Unreserve(id);
  if (old.node && (old.node != pod.node || old.cohort != pod.cohort)) NoteOpening(old.node);
  if (open_trials_ > 0) old_pods_.push_back(old);
  RecordPlace(Change::Type::kUpdatedPod, id);
  SetPod(id, pod);
  if (IsWatched()) watcher_->OnPodChange(id, old);
}

void Snapshot::SetStatus(PodId id, StatusId status) {
  Pod marked = pod(id);
  marked.status = status;
  UpdatePod(id, marked);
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
  assert(pod(id).state == Pod::State::kPending && nodes_.Contains(node));
  Record({Change::Type::kBound, id.index()});
  PutOn(id, node, payload);
  if (!IsWatched()) return;
  Pod before = pod(id);
  before.state = Pod::State::kPending;
  before.node = {};
  watcher_->OnPodChange(id, before);
}

void Snapshot::Unreserve(PodId id) {
  for (BindObserver* observer : observers_) observer->Unreserve(id, pod(id).node);
}

void Snapshot::Unbind(PodId id) {
  assert(pod(id).state == Pod::State::kBound);
  Unreserve(id);
  const Pod before = pod(id);
  NoteOpening(before.node);
  RecordPlace(Change::Type::kUnbound, id);
  TakeOff(id);
  if (IsWatched()) watcher_->OnPodChange(id, before);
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

void Snapshot::EraseObject(ObjectKey key) {
  OnRevert([this, key, old = SetObject(key, std::nullopt)] { SetObject(key, old); });
}

void Snapshot::SetReplicas(const ObjectKey& workload, int replicas) {
  const int old = std::exchange(cluster_.objects.ReplicasOf(workload), replicas);
  if (old != replicas)
    OnRevert([this, key = workload, old] { cluster_.objects.ReplicasOf(key) = old; });
}

}  // namespace plimsoll
