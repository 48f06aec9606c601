// How a Snapshot keeps its indexes in step with its cluster.

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

Snapshot::Snapshot(Cluster cluster) : cluster_(std::move(cluster)), census_(cluster_) {
  columns_.Reserve(cluster_.nodes.size(), dictionary().resource_count());
  for (const NodeId id : cluster_.nodes.ids()) IndexNode(id);
  for (const PodId id : cluster_.pods.ids()) IndexPod(id);
}

Snapshot::~Snapshot() = default;

NodeId Snapshot::FindNode(Symbol name) const {
  return nodes_by_name_.Has(name) ? nodes_by_name_[name] : NodeId();
}

std::vector<NodeId> Snapshot::MembersOf(NodeGroupId group) const {
  std::vector<NodeId> members = nodes_.ToVector();
  std::erase_if(members, [&](NodeId id) { return node(id).group != group; });
  return members;
}

void Snapshot::Attach(BindObserver& observer) {
  for (const NodeId node : nodes_) {
    for (const PodId id : PodsOn(node)) observer.OnBind(id, pod(id));
  }
  observers_.push_back(&observer);
}

void Snapshot::IndexNode(NodeId id) {
  const Node& node = cluster_.nodes[id];
  pods_on_.Reach(id);
  terminating_on_.Reach(id);
  if (WordOf(id) >= node_versions_.size()) node_versions_.resize(WordOf(id) + 1);
  ++node_versions_[WordOf(id)];
  if (node.removed) return;

  columns_.Reserve(cluster_.nodes.size(), dictionary().resource_count());
  columns_.Reset(id, dictionary()[node.allocatable]);
  nodes_.Insert(id);
  if (node.unschedulable) cordoned_.Insert(id);
  if (std::ranges::count(dictionary()[node.taints], Effect::kPreferNoSchedule, &Taint::effect) > 0)
    shunned_.Insert(id);
  if (node.group) ++member_counts_.Reach(node.group);
  if (symbols::HasText(node.name)) nodes_by_name_.Reach(node.name) = id;
  for (const Image& image : dictionary()[node.images]) ++nodes_with_image_.Reach(image.name);
  census_.AddNode(id);
}

void Snapshot::UnindexNode(NodeId id) {
  const Node& node = cluster_.nodes[id];
  if (node.removed) return;
  nodes_.Erase(id);
  cordoned_.Erase(id);
  shunned_.Erase(id);
  if (node.group) --member_counts_[node.group];
  if (symbols::HasText(node.name)) nodes_by_name_[node.name] = {};
  for (const Image& image : dictionary()[node.images]) --nodes_with_image_[image.name];
  census_.RemoveNode(id);
}

void Snapshot::SetNode(NodeId id, const Node& node) {
  for (const PodId pod : PodsOn(id)) CountOnNode(pod, -1);
  UnindexNode(id);
  cluster_.nodes[id] = node;
  IndexNode(id);
  for (const PodId pod : PodsOn(id)) CountOnNode(pod, +1);
}

void Snapshot::CountOnNode(PodId id, int sign) {
  const Pod& pod = cluster_.pods[id];
  census_.CountBound(pod, sign);
  if (pod.IsTerminating()) terminating_on_[pod.node] += sign;
  columns_.Count(pod.node, shape(id), sign);
}

void Snapshot::Seat(PodId id) {
  pods_on_[pod(id).node].push_back(id);
  CountOnNode(id, +1);
  for (BindObserver* observer : observers_) observer->OnBind(id, pod(id));
}

void Snapshot::Unseat(PodId id) {
  for (BindObserver* observer : observers_) observer->OnUnbind(id, pod(id));
  CountOnNode(id, -1);
  PodList& neighbours = pods_on_[pod(id).node];
  if (neighbours.back() == id) {
    neighbours.pop_back();
  } else {
    neighbours.erase(std::ranges::find(neighbours, id));
  }
}

void Snapshot::PutOn(PodId id, NodeId node, std::uint32_t payload) {
  Pod& pod = cluster_.pods[id];
  pod.state = Pod::State::kBound;
  pod.node = node;
  pod.payload = payload;
  pending_.Erase(id);
  Seat(id);
}

void Snapshot::TakeOff(PodId id) {
  Unseat(id);
  Pod& pod = cluster_.pods[id];
  pod.state = Pod::State::kPending;
  pod.node = {};
  pod.payload = 0;
  pending_.Insert(id);
}

void Snapshot::IndexPod(PodId id) {
  const Pod::State state = pod(id).state;
  if (state == Pod::State::kGone) return;
  columns_.Reserve(cluster_.nodes.size(), dictionary().resource_count());
  census_.Enrol(id);
  if (state == Pod::State::kPending) pending_.Insert(id);
  if (state == Pod::State::kBound) Seat(id);
}

void Snapshot::UnindexPod(PodId id) {
  const Pod::State state = pod(id).state;
  if (state == Pod::State::kGone) return;
  if (state == Pod::State::kBound) Unseat(id);
  if (state == Pod::State::kPending) pending_.Erase(id);
  census_.Withdraw(id);
}

void Snapshot::SetPod(PodId id, const Pod& pod) {
  const auto seat_of = [](const Pod& each) {
    return std::tuple(each.cohort, each.state, each.node, each.payload, each.IsTerminating());
  };
  if (Pod& old = cluster_.pods[id]; seat_of(old) == seat_of(pod)) {
    census_.CountHead(old, -1);
    census_.CountHead(pod, +1);
    old = pod;
    return;
  }
  UnindexPod(id);
  cluster_.pods[id] = pod;
  IndexPod(id);
}

std::optional<Object> Snapshot::SetObject(const ObjectKey& key, std::optional<Object> object) {
  std::optional<Object> old = cluster_.objects.Exchange(key, std::move(object));
  const Object* fresh = cluster_.objects.Find(key);
  const bool comes_or_goes = !old || fresh == nullptr;
  if (key.kind == Kind::kPodDisruptionBudget) {
    if (comes_or_goes || old->Get<SelectorId>() != fresh->Get<SelectorId>())
      census_.ForgetBudgets();
  } else if (key.kind != Kind::kResourceQuota || comes_or_goes) {
    ++object_version_;
  }
  if (key.kind == Kind::kNamespace) census_.RecountForNamespaces();
  return old;
}

}  // namespace plimsoll
