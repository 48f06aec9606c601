#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/formats/plim.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/formats/saved_digest.h>
#include <plimsoll/formats/saved_objects.h>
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

// Absent for a binary snapshot.
std::optional<TextFormat> FormatOfPath(const std::string& path) {
  const std::string name =
      Lowercase(path.ends_with(".gz") ? path.substr(0, path.size() - 3) : path);
  if (name.ends_with(".json")) return TextFormat::kJson;
  if (name.ends_with(".yaml") || name.ends_with(".yml")) return TextFormat::kYaml;
  if (name.ends_with(".plim")) return std::nullopt;
  throw InputError("the name must end in .json, .yaml or .plim, with or without .gz").InFile(path);
}

}  // namespace

void WriteCluster(const Cluster& cluster, TextFormat format, ByteSink sink) {
  const std::unique_ptr<Emitter> emitter = MakeEmitter(format, std::move(sink));
  BeginTyped("v1", "List", *emitter);
  emitter->Key("items");
  emitter->BeginArray();
  const auto emit = [&](Kind kind, const google::protobuf::Message& message) {
    EmitObject(kind, message, *emitter);
  };
  ForEachSavedObject(cluster, emit, [&](const Pod& pod, Symbol node_name) {
    kube::Pod message = ExportPod(cluster.dictionary, pod, node_name);
    SetValue(*message.mutable_metadata()->mutable_annotations(), kDigestAnnotation,
             FormatDigest(pod.digest));
    emit(Kind::kPod, message);
  });
  emitter->EndArray();
  emitter->EndObject();
  emitter->Finish();
}

std::string JsonOfObject(Kind kind, const google::protobuf::Message& message) {
  std::string json;
  const std::unique_ptr<Emitter> emitter =
      MakeJsonEmitter([&](std::string_view bytes) { json += bytes; });
  EmitObject(kind, message, *emitter);
  emitter->Finish();
  return json;
}

void CheckSavePath(const std::string& path) { FormatOfPath(path); }

void SaveCluster(const Cluster& cluster, const std::string& path) {
  const std::optional<TextFormat> format = FormatOfPath(path);
  AtomicFile file(path);
  const ByteSink sink = [&](std::string_view bytes) { file.Write(bytes); };
  if (format) {
    WriteCluster(cluster, *format, sink);
  } else {
    WritePlim(cluster, sink);
  }
  file.Commit();
}

}  // namespace plimsoll
