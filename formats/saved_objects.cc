#include <fmt/format.h>

#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/formats/saved_objects.h>
#include <plimsoll/proto/component_config.pb.h>

#include "plimsoll/cluster/compile/object.h"

namespace plimsoll {
namespace {

std::optional<kube::ConfigMap> RecordOfEmptyKinds(const Cluster& cluster) {
  std::vector<std::string_view> names;
  for (const Kind kind : cluster.listed_kinds) {
    const bool is_held_apart = kind == Kind::kNode || kind == Kind::kPod || kind == Kind::kCsiNode;
    if (!is_held_apart && cluster.objects.OfKind(kind).empty()) names.push_back(InfoOf(kind).name);
  }
  if (names.empty()) return std::nullopt;
  kube::ConfigMap record;
  record.mutable_metadata()->set_name(std::string(kEmptyKindsConfigMap));
  record.mutable_metadata()->set_namespace_("kube-system");
  record.mutable_data()->set_kinds(fmt::format("{}", fmt::join(names, ",")));
  return record;
}

}  // namespace

void ForEachSavedObject(
    const Cluster& cluster,
    const std::function<void(Kind, const google::protobuf::Message&)>& visit_object,
    const std::function<void(const Pod&, Symbol node_name)>& visit_pod) {
  for (const KindInfo& info : Kinds()) {
    if (info.kind == Kind::kNodeGroup && !cluster.groups.empty()) {
      for (const NodeGroupId group : cluster.groups.ids()) {
        if (!cluster.groups[group].deleted)
          visit_object(info.kind, ExportNodeGroup(cluster, group));
      }
    } else if (info.kind == Kind::kNode) {
      for (const Node& node : cluster.nodes) {
        if (node.removed) continue;
        visit_object(Kind::kNode, ExportNode(cluster.dictionary, node));
        if (cluster.dictionary[node.drivers].empty()) continue;
        visit_object(Kind::kCsiNode, ExportCsiNode(cluster.dictionary, node));
      }
    } else if (info.kind == Kind::kPod) {
      for (const Pod& pod : cluster.pods) {
        if (pod.state == Pod::State::kGone) continue;
        visit_pod(pod, pod.node ? cluster.nodes[pod.node].name : pod.node_name);
      }
    } else {
      for (const Object* object : cluster.objects.OfKind(info.kind)) {
        visit_object(info.kind, *CurrentMessage(*object));
      }
    }
  }
  if (const auto record = RecordOfEmptyKinds(cluster)) visit_object(Kind::kConfigMap, *record);
}

}  // namespace plimsoll
