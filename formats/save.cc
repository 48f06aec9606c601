#include <tuple>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/formats/old_template_hashes.h>
#include <plimsoll/formats/plim.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/formats/saved_digest.h>
#include <plimsoll/formats/saved_objects.h>
#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {
namespace {

void EmitText(std::string_view key, std::string_view text, Emitter& emitter) {
  emitter.Key(key);
  emitter.Text(text);
}

void EmitObject(Kind kind, const google::protobuf::Message& message, Emitter& emitter) {
  emitter.BeginObject();
  EmitText("apiVersion", InfoOf(kind).api_version, emitter);
  EmitText("kind", InfoOf(kind).name, emitter);
  EmitFields(message, emitter);
  emitter.EndObject();
}

// Absent for a binary snapshot.
std::optional<TextFormat> FormatOfPath(const std::string& path) {
  std::string name = Lowercase(path);
  if (name.ends_with(".gz")) name.erase(name.rfind('.'));
  if (name.ends_with(".json")) return TextFormat::kJson;
  if (name.ends_with(".yaml") || name.ends_with(".yml")) return TextFormat::kYaml;
  if (name.ends_with(".plim")) return std::nullopt;
  throw InputError("the name must end in .json, .yaml or .plim, with or without .gz").InFile(path);
}

}  // namespace

void WriteCluster(const Cluster& cluster, TextFormat format, ByteSink sink, Redaction redaction) {
  const std::unique_ptr<Emitter> emitter = MakeEmitter(format, std::move(sink));
  // As in kubectl's YAML, the kind comes last, so that a file that is cut short is refused.
  const bool kind_comes_last = format == TextFormat::kYaml;
  emitter->BeginObject();
  EmitText("apiVersion", "v1", *emitter);
  if (!kind_comes_last) EmitText("kind", "List", *emitter);
  emitter->Key("items");
  emitter->BeginArray();
  const OldTemplateHashes old_hashes(cluster, redaction);
  const auto emit = [&](Kind kind, const google::protobuf::Message& message) {
    if (old_hashes.empty()) return EmitObject(kind, message, *emitter);
    std::string wire = message.SerializeAsString();
    old_hashes.ReplaceIn(wire);
    const std::unique_ptr<google::protobuf::Message> renamed(message.New());
    std::ignore = renamed->ParseFromString(wire);
    EmitObject(kind, *renamed, *emitter);
  };
  ForEachSavedObject(cluster, redaction, emit, [&](const Pod& pod, Symbol node_name) {
    kube::Pod message = ExportPod(cluster.dictionary, pod, node_name);
    SetValue(*message.mutable_metadata()->mutable_annotations(), kDigestAnnotation,
             FormatDigest(pod.digest));
    emit(Kind::kPod, message);
  });
  emitter->EndArray();
  if (kind_comes_last) EmitText("kind", "List", *emitter);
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
