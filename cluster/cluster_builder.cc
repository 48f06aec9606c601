#include <set>

#include <fmt/format.h>

#include <plimsoll/base/interner.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/stop.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/cluster_builder.h>
#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/cluster/embedded_config.h>
#include <plimsoll/cluster/link_devices.h>
#include <plimsoll/cluster/node_group_update.h>
#include <plimsoll/cluster/unlisted_kinds.h>
#include <plimsoll/proto/component_config.pb.h>

namespace plimsoll {
namespace {

void CheckCount(std::size_t count, std::size_t limit, std::string_view noun) {
  if (count < limit) return;
  throw InputError("past the limit of " + Counted(static_cast<std::int64_t>(limit), noun));
}

}  // namespace

ClusterBuilder::ClusterBuilder(Cluster start, std::stop_token stop)
    : cluster_(std::move(start)), stop_(std::move(stop)) {
  for (const NodeId id : cluster_.nodes.ids()) {
    if (!cluster_.nodes[id].removed) nodes_by_name_.Reach(cluster_.nodes[id].name) = id;
  }
  for (const PodId id : cluster_.pods.ids()) {
    const Pod& pod = cluster_.pods[id];
    if (pod.serial == 0) IdSlotOf(pod) = id;
  }
}

PodId& ClusterBuilder::IdSlotOf(const Pod& pod) {
  const auto name_of = [&](const Pod& each) {
    return std::pair(cluster_.dictionary[each.cohort].namespace_name, each.stem);
  };
  for (std::size_t hash = HashOfText(pod.stem) + name_of(pod).first.index();; ++hash) {
    PodId& id = pods_by_hash_[hash];
    if (!id || name_of(cluster_.pods[id]) == name_of(pod)) return id;
  }
}

void ClusterBuilder::AddPod(const PodRecord& record) {
  ThrowIfStopped(stop_);
  Dictionary& dictionary = cluster_.dictionary;
  Pod pod{.stem = dictionary.Keep(record.name),
          .uid = dictionary.Keep(record.uid),
          .created = record.created,
          .deleted = record.deleted,
          .digest = record.digest,
          .status = dictionary.InternStatus(record.status),
          .node_name = dictionary.InternIfAny(record.node_name),
          .pinned_node = dictionary.InternIfAny(record.pinned_node)};
  const PodStatus status = dictionary[pod.status];
  pod.started = status.started;
  if (status.phase >= PodStatus::Phase::kSucceeded) pod.state = Pod::State::kFinished;
  pod.cohort = dictionary.Intern(CohortKey{dictionary.InternMetadata(record.metadata),
                                           dictionary.InternSpec(record.spec),
                                           pod.node_name ? status.resize : StatusId()});
  SeeTime(std::max(pod.created, status.last_transition));

  PodId& id = IdSlotOf(pod);
  if (id) {
    cluster_.pods[id] = pod;
  } else {
    CheckCount(cluster_.pods.size(), limits::kPods, "pod");
    id = cluster_.pods.Add(pod);
  }
}

void ClusterBuilder::AddNode(const Node& node) {
  for (const NodeCondition& condition : cluster_.dictionary[node.conditions]) {
    SeeTime(condition.since);
  }
  NodeId& id = nodes_by_name_.Reach(node.name);
  if (id) {
    cluster_.nodes[id] = node;
  } else {
    CheckCount(cluster_.nodes.size(), limits::kNodes, "node");
    id = cluster_.nodes.Add(node);
  }
}

void ClusterBuilder::AddObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                               std::string_view file) {
  SeeTime(TimeOf(MetadataOf(*message).creation_timestamp()));
  if (kind == Kind::kNode) {
    AddNode(CompileNode(static_cast<const kube::Node&>(*message), cluster_.dictionary));
    return;
  }
  if (kind == Kind::kConfigMap && MetadataOf(*message).name() == kEmptyKindsConfigMap) {
    const std::string& names = static_cast<const kube::ConfigMap&>(*message).data().kinds();
    for (const std::string_view name : Split(names, ",")) {
      if (const std::optional<Kind> listed = FindKind(name, "")) NoteListed(*listed);
    }
    return;
  }
  if (kind == Kind::kNodeGroup) {
    message = UpdatedNodeGroup(cluster_, static_cast<const kube::NodeGroup&>(*message));
  }
  Object object = CompileObject(kind, std::move(message), cluster_.dictionary);
  object.file = cluster_.dictionary.Intern(file);
  if (const std::string* fault = FaultOfEmbedded(object)) Warn(LeftOutBecause(object, *fault));
  const ObjectKey key = object.key;
  const std::optional<Object> old = cluster_.objects.Exchange(key, std::move(object));
  if (!old) CheckCount(object_count_++, limits::kOtherObjects, "other object");
  // A policy in a later file is meant as an override, but two in one file suggest two deschedulers.
  if (kind == Kind::kDeschedulerPolicy && old && cluster_.dictionary[old->file] == file) {
    Warn(fmt::format("{} has more than one DeschedulerPolicy, and only the last counts.", file));
  }
}

void ClusterBuilder::PutPodsOnNodes() {
  std::set<std::string> missing;
  for (Pod& pod : cluster_.pods) {
    if (!pod.node_name || pod.state >= Pod::State::kFinished) continue;
    pod.node = nodes_by_name_.Reach(pod.node_name);
    if (pod.node) {
      pod.state = Pod::State::kBound;
      pod.node_name = {};
    } else {
      pod.state = Pod::State::kElsewhere;
      missing.emplace(cluster_.dictionary[pod.node_name]);
    }
  }
  if (!missing.empty()) {
    Warn(fmt::format("Pods run on nodes that are not in the input, and take no room here: {}.",
                     ListOf(missing, 3)));
  }
}

Cluster ClusterBuilder::Finish() && {
  WarnOfUnlistedKinds(cluster_);
  PutPodsOnNodes();
  LinkDevices(cluster_);
  for (Node& node : cluster_.nodes) {
    const ObjectKey key{Kind::kCsiNode, symbols::kEmpty, node.name};
    if (const auto csi_node = cluster_.objects.Exchange(key, std::nullopt)) {
      node.drivers = csi_node->Get<DriversId>();
    }
  }
  return std::move(cluster_);
}

}  // namespace plimsoll
