#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/canonical_text.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

// Returns the annotation's value, or an empty string if it is absent.
std::string AnnotationOrEmpty(const kube::ObjectMeta& metadata, std::string_view key) {
  const std::string* value = FindValue(metadata.annotations(), key);
  return value != nullptr ? *value : "";
}

void SetOrErase(kube::ObjectMeta& metadata, std::string_view key, const std::string& value) {
  EraseIf(*metadata.mutable_annotations(),
          [&](const kube::Annotation& each) { return each.key() == key; });
  if (!value.empty()) SetValue(*metadata.mutable_annotations(), key, value);
}

kube::PodTemplate WithoutHashLabel(kube::PodTemplate pod) {
  EraseIf(*pod.mutable_metadata()->mutable_labels(),
          [](const kube::Entry& label) { return label.key().ends_with("pod-template-hash"); });
  return pod;
}

}  // namespace

bool HasOutlineDigests(const kube::ObjectMeta& workload) {
  const std::string* digest = FindValue(workload.annotations(), kPublicDigestAnnotation);
  return digest != nullptr && digest->starts_with(kOutlineDigestPrefix);
}

bool HaveComparableDigests(const kube::ObjectMeta& left, const kube::ObjectMeta& right) {
  const auto is_withheld = [](const kube::ObjectMeta& each) {
    return AnnotationOrEmpty(each, kTemplateDigestAnnotation) == kWithheldDigest;
  };
  return HasOutlineDigests(left) && HasOutlineDigests(right) &&
         (is_withheld(left) == is_withheld(right) ||
          AnnotationOrEmpty(left, kPublicDigestAnnotation) !=
              AnnotationOrEmpty(right, kPublicDigestAnnotation));
}

void CopyTemplateDigests(const kube::ObjectMeta& from, kube::ObjectMeta& to) {
  for (const std::string_view key : {kTemplateDigestAnnotation, kPublicDigestAnnotation})
    SetOrErase(to, key, AnnotationOrEmpty(from, key));
}

void MakeDigestsComparable(const kube::ObjectMeta& old, kube::ObjectMeta& manifest) {
  if (HasOutlineDigests(old) == HasOutlineDigests(manifest)) return;
  if (HasOutlineDigests(manifest)) {
    SetOrErase(manifest, kTemplateDigestAnnotation,
               AnnotationOrEmpty(manifest, kEarlierTemplateDigestAnnotation));
    SetOrErase(manifest, kPublicDigestAnnotation,
               AnnotationOrEmpty(manifest, kEarlierPublicDigestAnnotation));
    return;
  }
  const std::string digest = AnnotationOrEmpty(manifest, kTemplateDigestAnnotation);
  const bool is_same = digest == kWithheldDigest
                           ? AnnotationOrEmpty(manifest, kPublicDigestAnnotation) ==
                                 AnnotationOrEmpty(old, kEarlierPublicDigestAnnotation)
                           : digest == AnnotationOrEmpty(old, kEarlierTemplateDigestAnnotation);
  if (is_same) CopyTemplateDigests(old, manifest);
}

bool HaveSameTemplate(const Object& left, const Object& right) {
  if (HasOutlineDigests(*left.metadata) && HasOutlineDigests(*right.metadata)) {
    for (const std::string_view key : {kTemplateDigestAnnotation, kPublicDigestAnnotation}) {
      if (AnnotationOrEmpty(*left.metadata, key) != AnnotationOrEmpty(*right.metadata, key))
        return false;
    }
  }
  const kube::PodTemplate one = WithoutHashLabel(PodTemplateOf(left));
  const kube::PodTemplate other = WithoutHashLabel(PodTemplateOf(right));
  // Equal bytes are the usual case, and far quicker to compare.
  return one.SerializeAsString() == other.SerializeAsString() || MeanTheSame(one, other);
}

std::string TemplateHash(const Object& workload) {
  const std::string digest = AnnotationOrEmpty(*workload.metadata, kTemplateDigestAnnotation);
  std::string text = CanonicalText(PodTemplateOf(workload)) + digest;
  if (digest == kWithheldDigest)
    text += AnnotationOrEmpty(*workload.metadata, kPublicDigestAnnotation);
  return fmt::format("{:010x}", XXH3_64bits(text.data(), text.size()) >> 24);
}

std::string PublicTemplateHash(const Object& workload, int collision_count) {
  const std::string text = CanonicalText(PodTemplateOf(workload)) +
                           AnnotationOrEmpty(*workload.metadata, kPublicDigestAnnotation);
  // The letter distinguishes this from the hexadecimal hashes of file format 1, which saving
  // replaces. A Rollout may share its name and template with a Deployment, and needs a ReplicaSet
  // of its own.
  return fmt::format("{}{:09x}", workload.key.kind == Kind::kRollout ? 'o' : 'r',
                     XXH3_64bits_withSeed(text.data(), text.size(), collision_count) >> 28);
}

bool HasSecretValues(const kube::ObjectMeta& workload) {
  return AnnotationOrEmpty(workload, kTemplateDigestAnnotation) !=
         AnnotationOrEmpty(workload, kPublicDigestAnnotation);
}

bool AssumeSameSecretValues(const kube::ObjectMeta& old, kube::ObjectMeta& manifest) {
  const std::string old_digest = AnnotationOrEmpty(old, kTemplateDigestAnnotation);
  const std::string digest = AnnotationOrEmpty(manifest, kTemplateDigestAnnotation);
  if (old_digest.empty() || digest.empty()) return false;
  if (old_digest != kWithheldDigest && digest != kWithheldDigest) return false;
  // A workload from a file of format 1 has no public digest.
  const std::string old_public = AnnotationOrEmpty(old, kPublicDigestAnnotation);
  const std::string new_public = AnnotationOrEmpty(manifest, kPublicDigestAnnotation);
  if (!old_public.empty() && !new_public.empty() &&
      (old_public != new_public || HasSecretValues(old) != HasSecretValues(manifest))) {
    return false;
  }
  // If an earlier manifest was assumed to match the saved workload, compare with its digest.
  const std::string assumed = AnnotationOrEmpty(old, kAssumedDigestAnnotation);
  if (!assumed.empty() && digest != kWithheldDigest && digest != assumed) return false;

  auto& annotations = *manifest.mutable_annotations();
  SetValue(annotations, kTemplateDigestAnnotation, old_digest);
  SetValue(annotations, kPublicDigestAnnotation, old_public);
  SetValue(annotations, kAssumedDigestAnnotation, digest == kWithheldDigest ? assumed : digest);
  return true;
}

}  // namespace plimsoll
