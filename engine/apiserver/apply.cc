#include <algorithm>

#include <fmt/format.h>
#include <xxhash.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/apply.h>
#include <plimsoll/engine/apiserver/outline.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/engine/apiserver/three_way_merge.h>
#include <plimsoll/proto/devices.pb.h>
#include <plimsoll/proto/karpenter.pb.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubectl/pkg/cmd/apply/patcher.go and kubernetes/pkg/registry/batch/job/strategy.go.
namespace plimsoll {
namespace {

using google::protobuf::Message;

// Merges the manifest with the fields that it does not own: the object's identity and its status.
std::unique_ptr<Message> MergedWith(const Object* old, const Message& manifest, Time now) {
  std::unique_ptr<Message> merged(manifest.New());
  merged->CopyFrom(manifest);
  kube::ObjectMeta& metadata = MutableMetadataOf(*merged);
  *metadata.mutable_creation_timestamp() = TimestampOf(now);
  const auto* status = merged->GetDescriptor()->FindFieldByName("status");
  const google::protobuf::Reflection& reflection = *merged->GetReflection();
  if (status != nullptr) reflection.ClearField(merged.get(), status);
  if (old == nullptr) return merged;

  metadata.set_uid(old->metadata->uid());
  if (old->metadata->has_creation_timestamp())
    *metadata.mutable_creation_timestamp() = old->metadata->creation_timestamp();
  *metadata.mutable_owner_references() = old->metadata->owner_references();
  if (status != nullptr && reflection.HasField(*old->message, status)) {
    reflection.MutableMessage(merged.get(), status)
        ->CopyFrom(reflection.GetMessage(*old->message, status));
  }
  return merged;
}

// Stands in for the merge where the last manifest is unknown. It keeps the live values that
// manifests tend to omit: replicas that they leave to an HPA, `paused`, and the annotation that
// `kubectl rollout restart` sets.
template <typename WorkloadMessage>
void KeepLiveFields(const Object* old, WorkloadMessage& workload) {
  if (old == nullptr) return;
  const auto& live = old->As<WorkloadMessage>().spec();
  auto& spec = *workload.mutable_spec();
  if (!spec.has_replicas() && HasReplicas(old->key.kind) &&
      FindValue(old->metadata->annotations(), kAppliedReplicasAnnotation) == nullptr)
    spec.set_replicas(old->Get<Workload>().replicas);
  if constexpr (std::is_same_v<WorkloadMessage, kube::Workload>) {
    if (!spec.has_paused() && live.paused()) spec.set_paused(true);
  }
  const std::string* restart =
      FindValue(live.template_().metadata().annotations(), kRestartedAtAnnotation);
  if (restart != nullptr &&
      FindValue(spec.template_().metadata().annotations(), kRestartedAtAnnotation) == nullptr) {
    SetValue(*spec.mutable_template_()->mutable_metadata()->mutable_annotations(),
             kRestartedAtAnnotation, *restart);
  }
}

// A Job with neither completions nor parallelism is stored with one of each.
void DefaultJobCounts(kube::Workload::Spec& spec) {
  if (spec.has_completions() || spec.has_parallelism()) return;
  spec.set_completions(1);
  spec.set_parallelism(1);
}

// The API server adds labels and a selector to a new Job, and an existing one keeps those.
void CompleteJob(const Object* old, kube::Workload& job) {
  kube::Workload::Spec& spec = *job.mutable_spec();
  if (old == nullptr) {
    DefaultJobCounts(spec);
    return LabelJobPods(job);
  }
  kube::Workload::Spec live = old->As<kube::Workload>().spec();
  DefaultJobCounts(live);  // It may be handwritten.
  // Only a manifest that used to state the completions can remove them.
  const bool were_stated = old->As<kube::Workload>().last_applied().spec().has_completions();
  if (live.has_completions() && !spec.has_completions() && !were_stated)
    spec.set_completions(live.completions());
  DefaultJobCounts(spec);
  *spec.mutable_selector() = live.selector();
  for (const kube::Entry& label : live.template_().metadata().labels()) {
    if (label.key().ends_with("job-name") || label.key().ends_with("controller-uid")) {
      SetValue(*spec.mutable_template_()->mutable_metadata()->mutable_labels(), label.key(),
               label.value());
    }
  }
}

bool HasSameAnnotation(const kube::ObjectMeta& left, const kube::ObjectMeta& right,
                       std::string_view key) {
  const std::string* one = FindValue(left.annotations(), key);
  const std::string* other = FindValue(right.annotations(), key);
  return one != nullptr && other != nullptr && *one == *other;
}

// Merges the fields that Plimsoll does not keep, and sets the digests that stand for them.
void MergeUnkeptFields(const kube::Workload& live, kube::Workload& workload) {
  const std::optional<kube::Outline> written = OutlineOf(workload);
  const std::optional<kube::Outline> before = OutlineOf(live);
  kube::ObjectMeta digests;
  if (before) AnnotateDigests(*before, digests);
  // After an apply to a saved workload, its digests no longer match its outline, so the outline
  // cannot be merged.
  if (written && before && HasSameAnnotation(digests, live.metadata(), kTemplateDigestAnnotation)) {
    const kube::Outline merged =
        MergeOutlines(*before, *written, OutlineOf(live.last_applied()).value_or(kube::Outline()));
    SetOutline(merged, workload);
    AnnotateDigests(merged, *workload.mutable_metadata());
  } else if (HasSameAnnotation(workload.metadata(), live.last_applied().metadata(),
                               kPublicDigestAnnotation) &&
             !HasSameAnnotation(workload.metadata(), live.metadata(), kPublicDigestAnnotation)) {
    // A saved workload has only digests. The manifest is unchanged since the last apply, so another
    // tool made the live template differ, and kubectl keeps that change.
    CopyTemplateDigests(live.metadata(), *workload.mutable_metadata());
  }
}

void MergeWorkload(const Object* old, kube::Workload& workload) {
  kube::Workload applied = AsLastApplied(workload);
  if (old != nullptr && MergesThreeWays(*old)) {
    const std::shared_ptr<const Message> current = CurrentMessage(*old);
    const auto& live = static_cast<const kube::Workload&>(*current);
    kube::Workload::Spec spec = live.spec();
    MergeThreeWays(workload.spec(), OutlineOf(workload).value_or(kube::Outline()),
                   live.last_applied().spec(), spec);
    *workload.mutable_spec() = std::move(spec);
    MergeUnkeptFields(live, workload);
  } else {
    KeepLiveFields(old, workload);
  }
  *workload.mutable_last_applied() = std::move(applied);
}

// The same bytes for two specs that differ only in the order of their maps.
std::string Canonical(kube::NodeClass::Spec spec) {
  const auto sort = [](auto& entries) {
    std::sort(entries.begin(), entries.end(),
              [](const auto& one, const auto& other) { return one.key() < other.key(); });
  };
  kube::NodeClass::Kubelet& kubelet = *spec.mutable_kubelet();
  sort(*kubelet.mutable_kube_reserved());
  sort(*kubelet.mutable_system_reserved());
  sort(*kubelet.mutable_eviction_hard());
  sort(*kubelet.mutable_eviction_soft());
  return spec.SerializeAsString();
}

// Stands in for the provider's controller, which gives a node class a new hash when its spec
// changes.
void HashNodeClass(const Object& old, kube::NodeClass& node_class) {
  const std::string spec = Canonical(node_class.spec());
  auto& annotations = *node_class.mutable_metadata()->mutable_annotations();
  if (spec != Canonical(old.As<kube::NodeClass>().spec())) {
    SetValue(annotations, kClassHashAnnotation,
             fmt::format("{}{:x}", kAppliedClassHashPrefix, XXH3_64bits(spec.data(), spec.size())));
  } else if (const std::string* hash =
                 FindValue(old.metadata->annotations(), kClassHashAnnotation)) {
    SetValue(annotations, kClassHashAnnotation, *hash);
  }
}

void CompleteAsStored(Kind kind, const Object* old, Message& message) {
  if (IsWorkload(kind)) {
    if (kind == Kind::kReplicationController) {
      KeepLiveFields(old, static_cast<kube::ReplicationController&>(message));
    } else {
      MergeWorkload(old, static_cast<kube::Workload&>(message));
    }
    if (kind == Kind::kJob) CompleteJob(old, static_cast<kube::Workload&>(message));
    if (old != nullptr) MakeDigestsComparable(*old->metadata, MutableMetadataOf(message));
  } else if (kind == Kind::kPersistentVolume) {
    static_cast<kube::PersistentVolume&>(message).mutable_status()->set_phase("Available");
  } else if (kind == Kind::kResourceClaim) {
    static_cast<kube::ResourceClaim&>(message).clear_status();
  } else if (IsAmong(kind, kNodeClassKinds) && old != nullptr) {
    HashNodeClass(*old, static_cast<kube::NodeClass&>(message));
  } else if (kind == Kind::kNamespace) {
    kube::ObjectMeta& metadata = MutableMetadataOf(message);
    SetValue(*metadata.mutable_labels(), "kubernetes.io/metadata.name", metadata.name());
  }
}

}  // namespace

bool MergesThreeWays(const Object& live) {
  if (!IsWorkload(live.key.kind) || live.key.kind == Kind::kReplicationController) return false;
  if (live.As<kube::Workload>().has_last_applied()) return true;
  // Otherwise either kubectl never applied it, or an earlier release saved it without the manifest.
  return HasOutlineDigests(*live.metadata) &&
         FindValue(live.metadata->annotations(), kAppliedReplicasAnnotation) == nullptr;
}

kube::Workload AsLastApplied(const kube::Workload& manifest) {
  kube::Workload applied;
  *applied.mutable_spec() = manifest.spec();
  if (manifest.has_outline()) applied.set_outline(manifest.outline());
  if (const std::string* digest =
          FindValue(manifest.metadata().annotations(), kPublicDigestAnnotation)) {
    SetValue(*applied.mutable_metadata()->mutable_annotations(), kPublicDigestAnnotation, *digest);
  }
  return applied;
}

void LabelJobPods(kube::Workload& job) {
  auto& labels = *job.mutable_spec()->mutable_template_()->mutable_metadata()->mutable_labels();
  for (const char* key : {"job-name", "batch.kubernetes.io/job-name"})
    SetValue(labels, key, job.metadata().name());
}

std::unique_ptr<Message> AsApplied(const Manifest& manifest, const Object* old, Time now) {
  std::unique_ptr<Message> message = MergedWith(old, *manifest.message, now);
  CompleteAsStored(manifest.kind, old, *message);
  return message;
}

}  // namespace plimsoll
