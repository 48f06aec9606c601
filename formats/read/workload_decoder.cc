#include <cstdint>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/engine/apiserver/apply.h>
#include <plimsoll/engine/apiserver/outline.h>
#include <plimsoll/formats/read/format1_digest.h>
#include <plimsoll/formats/read/outliner.h>
#include <plimsoll/formats/read/transcoder.h>
#include <plimsoll/formats/read/workload_decoder.h>

namespace plimsoll {
namespace {

constexpr std::string_view kLastAppliedAnnotation =
    "kubectl.kubernetes.io/last-applied-configuration";

void AnnotateEarlierDigests(JsonObject workload, kube::ObjectMeta& metadata) {
  const std::uint64_t digest = DigestOfTemplate(workload, SecretValues::kCovered);
  if (digest == 0) return;
  auto& annotations = *metadata.mutable_annotations();
  SetValue(annotations, kEarlierTemplateDigestAnnotation, fmt::format("{:016x}", digest));
  SetValue(annotations, kEarlierPublicDigestAnnotation,
           fmt::format("{:016x}", DigestOfTemplate(workload, SecretValues::kLeftOut)));
}

// Earlier releases saved a template with no digest if it had none of the fields that theirs
// covered. Such an object has a uid, but not the defaults that the API server would have given it.
bool IsSavedWithoutDigests(JsonObject workload) {
  const auto lacks_defaults = [](auto holder) {
    const auto pod = holder["spec"]["template"]["spec"];
    return TextAt(pod, "dnsPolicy").empty() && TextAt(pod, "restartPolicy").empty();
  };
  return !TextAt(workload["metadata"], "uid").empty() && lacks_defaults(workload) &&
         lacks_defaults(workload["spec"]["jobTemplate"]) &&
         TextAt(workload["metadata"]["annotations"], kLastAppliedAnnotation).empty() &&
         DigestOfTemplate(workload, SecretValues::kCovered) == 0;
}

void ReadLastApplied(Kind kind, JsonObject object, google::protobuf::Message& message) {
  const std::string_view text = TextAt(object["metadata"]["annotations"], kLastAppliedAnnotation);
  simdjson::dom::parser parser;
  JsonObject manifest;
  if (text.empty() || parser.parse(text.data(), text.size()).get(manifest) != simdjson::SUCCESS)
    return;
  if (manifest["spec"]["replicas"].is_number())
    SetValue(*MutableMetadataOf(message).mutable_annotations(), kAppliedReplicasAnnotation, "true");
  if (kind == Kind::kReplicationController) return;
  auto& workload = static_cast<kube::Workload&>(message);
  try {
    auto applied = Transcode<kube::Workload>(manifest);
    const kube::Outline outline = OutlineOfSpec(manifest);
    SetOutline(outline, applied);
    AnnotateDigests(outline, *applied.mutable_metadata());
    *workload.mutable_last_applied() = AsLastApplied(applied);
  } catch (const InputError&) {
    // The API server never checks the annotation, so a bad one does not make the object invalid.
    workload.clear_last_applied();
  }
}

}  // namespace

void CompleteWorkload(Kind kind, JsonObject object, google::protobuf::Message& message) {
  kube::ObjectMeta& metadata = MutableMetadataOf(message);
  // A saved object no longer has the digested fields, but already has the annotation.
  if (FindValue(metadata.annotations(), kTemplateDigestAnnotation) != nullptr) return;
  if (kind == Kind::kControllerRevision) {
    if (JsonObject data; object["data"].get(data) == simdjson::SUCCESS)
      AnnotateDigests(OutlineOfSpec(data), metadata);
    return;
  }
  // The API server gives a Rollout no defaults, and no earlier release saved one.
  if (kind != Kind::kRollout && IsSavedWithoutDigests(object)) return;
  const kube::Outline outline = OutlineOfSpec(object);
  AnnotateDigests(outline, metadata);
  AnnotateEarlierDigests(object, metadata);
  // Most workloads in a dump are a Deployment's ReplicaSets, to which nobody applies a manifest.
  if (kind == Kind::kReplicaSet && !metadata.owner_references().empty()) return;
  if (kind != Kind::kReplicationController)
    SetOutline(outline, static_cast<kube::Workload&>(message));
  ReadLastApplied(kind, object, message);
}

bool IsRevisionOfTemplate(JsonObject revision) {
  bool is_owned = false;
  ForEachAt(revision["metadata"], "ownerReferences", [&](Json owner) {
    const std::optional<Kind> kind = FindKind(TextAt(owner, "kind"), TextAt(owner, "apiVersion"));
    is_owned |= kind == Kind::kStatefulSet || kind == Kind::kDaemonSet;
  });
  return is_owned;
}

}  // namespace plimsoll
