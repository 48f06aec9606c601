#include <map>
#include <memory>
#include <string>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/device_claim.h>
#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/cluster/link_devices.h>
#include <plimsoll/proto/devices.pb.h>

namespace plimsoll {
namespace {

// The node's slices, of which `more` replace those of their names.
SlicesId WithSlices(Dictionary& dictionary, const Node& node,
                    const std::vector<const Object*>& more) {
  kube::NodeSlices all = ExportSlices(dictionary, node);
  for (const Object* slice : more) {
    EraseIf(*all.mutable_items(), [&](const kube::ResourceSlice& old) {
      return old.metadata().name() == slice->metadata->name();
    });
    *all.add_items() = slice->As<kube::ResourceSlice>();
  }
  return dictionary.InternSlices(all.SerializeAsString());
}

void MoveSlicesIntoNodes(Cluster& cluster) {
  std::map<Symbol, std::vector<const Object*>> by_node;
  for (const Object* slice : cluster.objects.OfKind(Kind::kResourceSlice)) {
    const std::string& node = slice->As<kube::ResourceSlice>().spec().node_name();
    if (!node.empty()) by_node[cluster.dictionary.Find(node)].push_back(slice);
  }
  if (by_node.empty()) return;
  for (Node& node : cluster.nodes) {
    const auto found = by_node.find(node.name);
    if (node.removed || found == by_node.end()) continue;
    node.slices = WithSlices(cluster.dictionary, node, found->second);
    for (const Object* slice : found->second)
      cluster.objects.Exchange(ObjectKey(slice->key), std::nullopt);
  }
}

class ClaimLinker {
 public:
  explicit ClaimLinker(Cluster& cluster) : cluster_(cluster) {
    for (const PodId id : cluster.pods.ids()) {
      const Pod& pod = cluster.pods[id];
      if (pod.state == Pod::State::kGone) continue;
      const Cohort& cohort = cluster.dictionary[pod.cohort];
      pods_[{cohort.namespace_name, pod.Name()}] = id;
      for (const DeviceClaimUse& use : cohort.device_claims) {
        if (use.claim && pod.node)
          users_[{Kind::kResourceClaim, cohort.namespace_name, use.claim}].push_back(id);
      }
    }
  }

  void Link(Object object) {
    DeviceClaim claim = ClaimOf(object);
    if (claim.is_generated) return;
    FindOwner(object, claim);
    if (claim.allocation) FindUsers(object, claim);
    object.model = std::make_shared<const DeviceClaim>(std::move(claim));
    const ObjectKey key = object.key;
    cluster_.objects.Exchange(key, std::move(object));
  }

 private:
  PodId PodBeside(const Object& claim, const std::string& name) const {
    const auto found = pods_.find(std::pair(claim.key.namespace_name, name));
    return found != pods_.end() ? found->second : PodId();
  }

  // As in the claim controller, the annotation counts even if the pod's status lacks the claim.
  void FindOwner(const Object& object, DeviceClaim& claim) {
    const auto& annotations = object.metadata->annotations();
    const std::string* entry = FindValue(annotations, kClaimEntryAnnotation);
    if (entry == nullptr && FindValue(annotations, kExtendedClaimAnnotation) == nullptr) return;
    for (const kube::OwnerReference& owner : object.metadata->owner_references()) {
      const PodId pod = owner.kind() == "Pod" ? PodBeside(object, owner.name()) : PodId();
      if (!pod || cluster_.pods[pod].uid != owner.uid()) continue;
      claim.owner = pod;
      claim.entry = cluster_.dictionary.Intern(entry != nullptr ? *entry : "");
      cluster_.pods[pod].has_own_claims = true;
    }
  }

  void FindUsers(const Object& object, DeviceClaim& claim) {
    claim.users = users_[object.key];
    if (claim.owner && cluster_.pods[claim.owner].node) claim.users.push_back(claim.owner);
    claim.other_users.clear();
    bool is_in_passing = false;
    for (const auto& consumer : object.As<kube::ResourceClaim>().status().reserved_for()) {
      const PodId pod = PodBeside(object, consumer.name());
      if (!pod || cluster_.pods[pod].state == Pod::State::kElsewhere)
        claim.other_users.push_back(cluster_.dictionary.Intern(consumer.name()));
      is_in_passing |= pod && !cluster_.pods[pod].node;
    }
    // A dump can catch a claim just before its pod is bound, or just after the pod has finished. A
    // pending pod is scheduled anew here, so in both cases the claim holds nothing.
    if (is_in_passing && claim.users.empty() && claim.other_users.empty()) claim.allocation.reset();
  }

  Cluster& cluster_;
  absl::flat_hash_map<std::pair<Symbol, std::string>, PodId> pods_;
  std::map<ObjectKey, PodList> users_;
};

}  // namespace

void LinkDevices(Cluster& cluster) {
  MoveSlicesIntoNodes(cluster);
  const std::vector<const Object*> claims = cluster.objects.OfKind(Kind::kResourceClaim);
  if (claims.empty()) return;
  ClaimLinker linker(cluster);
  for (const Object* claim : claims) linker.Link(*claim);
}

void MoveSliceIntoItsNode(Snapshot& snapshot, const ObjectKey& key) {
  const Object* slice = snapshot.objects().Find(key);
  const NodeId id = snapshot.FindNode(
      snapshot.dictionary().Find(slice->As<kube::ResourceSlice>().spec().node_name()));
  if (!id) return;
  Node node = snapshot.node(id);
  node.slices = WithSlices(snapshot.dictionary(), node, {slice});
  snapshot.UpdateNode(id, node);
  snapshot.EraseObject(key);
}

bool EraseSliceFromItsNode(Snapshot& snapshot, std::string_view name) {
  Dictionary& dictionary = snapshot.dictionary();
  for (const NodeId id : snapshot.nodes()) {
    Node node = snapshot.node(id);
    kube::NodeSlices slices = ExportSlices(dictionary, node);
    const int count = slices.items_size();
    EraseIf(*slices.mutable_items(),
            [&](const kube::ResourceSlice& each) { return each.metadata().name() == name; });
    if (slices.items_size() == count) continue;
    node.slices =
        slices.items().empty() ? SlicesId() : dictionary.InternSlices(slices.SerializeAsString());
    snapshot.UpdateNode(id, node);
    return true;
  }
  return false;
}

}  // namespace plimsoll
