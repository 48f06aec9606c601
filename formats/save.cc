#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/formats/saved_digest.h>
#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {
namespace {

void BeginTyped(std::string_view api_version, std::string_view kind, Emitter& emitter) {
  emitter.BeginObject();
  emitter.Key("apiVersion");
  emitter.Text(api_version);
  emitter.Key("kind");
  emitter.Text(kind);
}

void EmitObject(Kind kind, const google::protobuf::Message& message, Emitter& emitter) {
  BeginTyped(InfoOf(kind).api_version, InfoOf(kind).name, emitter);
  EmitFields(message, emitter);
  emitter.EndObject();
}

void EmitNodes(const Cluster& cluster, Emitter& emitter) {
  for (const Node& node : cluster.nodes) {
    if (node.removed) continue;
    EmitObject(Kind::kNode, ExportNode(cluster.dictionary, node), emitter);
    if (cluster.dictionary[node.drivers].empty()) continue;
    EmitObject(Kind::kCsiNode, ExportCsiNode(cluster.dictionary, node), emitter);
  }
}

void EmitPods(const Cluster& cluster, Emitter& emitter) {
  for (const Pod& pod : cluster.pods) {
    if (pod.state == Pod::State::kGone) continue;
    kube::Pod message =
        ExportPod(cluster.dictionary, pod, pod.node ? cluster.nodes[pod.node].name : pod.node_name);
    SetValue(*message.mutable_metadata()->mutable_annotations(), kDigestAnnotation,
             FormatDigest(pod.digest));
    EmitObject(Kind::kPod, message, emitter);
  }
}

}  // namespace

void WriteCluster(const Cluster& cluster, TextFormat format, ByteSink sink) {
  const std::unique_ptr<Emitter> emitter = MakeEmitter(format, std::move(sink));
  BeginTyped("v1", "List", *emitter);
  emitter->Key("items");
  emitter->BeginArray();
  for (const KindInfo& info : Kinds()) {
    if (info.kind == Kind::kNodeGroup && !cluster.groups.empty()) {
      for (const NodeGroupId group : cluster.groups.ids()) {
        if (cluster.groups[group].deleted) continue;
        EmitObject(info.kind, ExportNodeGroup(cluster, group), *emitter);
      }
    } else if (info.kind == Kind::kNode) {
      EmitNodes(cluster, *emitter);
    } else if (info.kind == Kind::kPod) {
      EmitPods(cluster, *emitter);
    } else {
      for (const Object* object : cluster.objects.OfKind(info.kind)) {
        EmitObject(info.kind, *object->message, *emitter);
      }
    }
  }
  emitter->EndArray();
  emitter->EndObject();
  emitter->Finish();
}

TextFormat FormatOfPath(const std::string& path) {
  const std::string name =
      Lowercase(path.ends_with(".gz") ? path.substr(0, path.size() - 3) : path);
  if (name.ends_with(".json")) return TextFormat::kJson;
  if (name.ends_with(".yaml") || name.ends_with(".yml")) return TextFormat::kYaml;
  throw InputError("the name must end in .json or .yaml, with or without .gz").InFile(path);
}

void SaveCluster(const Cluster& cluster, const std::string& path) {
  const TextFormat format = FormatOfPath(path);
  AtomicFile file(path);
  WriteCluster(cluster, format, [&](std::string_view bytes) { file.Write(bytes); });
  file.Commit();
}

}  // namespace plimsoll
