#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/template_hash.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/engine/timeline/changes.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/engine/timeline/changes/object_validation.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>
#include <plimsoll/proto/policy.pb.h>

namespace plimsoll {
namespace {

using google::protobuf::Message;

std::string NameOfManifest(const Manifest& manifest) {
  const kube::ObjectMeta& metadata = MetadataOf(*manifest.message);
  return ObjectName(InfoOf(manifest.kind).name, metadata.namespace_(), metadata.name());
}

// What a manifest does not own stays as it is: the object's identity and its status.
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

// The same goes for replicas that it leaves to an HPA, and for the marks of a pause and a restart.
template <typename WorkloadMessage>
void KeepLiveFields(const Object* old, WorkloadMessage& workload) {
  if (old == nullptr) return;
  const auto& live = old->As<WorkloadMessage>().spec();
  auto& spec = *workload.mutable_spec();
  if (!spec.has_replicas() && HasReplicas(old->key.kind))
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

// The API server adds labels to a Job's template. Those of a Job that exists stay.
void CompleteJob(const Object* old, kube::Workload& job) {
  LabelJobPods(job);
  if (old == nullptr) return;
  const kube::Workload::Spec& live = old->As<kube::Workload>().spec();
  kube::Workload::Spec& spec = *job.mutable_spec();
  *spec.mutable_selector() = live.selector();
  *spec.mutable_template_()->mutable_metadata()->mutable_labels() =
      live.template_().metadata().labels();
  if (live.has_completions() && !spec.has_completions()) spec.set_completions(live.completions());
}

// Helm deletes a hook's Job before it creates it anew.
bool IsHelmHook(const Object& object) {
  return object.key.kind == Kind::kJob &&
         FindValue(object.metadata->annotations(), "helm.sh/hook") != nullptr;
}

bool StatesReplicas(const Manifest& manifest) {
  if (manifest.kind == Kind::kReplicationController) {
    return static_cast<const kube::ReplicationController&>(*manifest.message).spec().has_replicas();
  }
  return static_cast<const kube::Workload&>(*manifest.message).spec().has_replicas();
}

class Applier {
 public:
  explicit Applier(Controllers& controllers)
      : controllers_(controllers),
        control_(controllers.control()),
        snapshot_(control_.snapshot()) {}

  void Apply(const Manifest& manifest) {
    Dictionary& dictionary = snapshot_.dictionary();
    const kube::ObjectMeta& metadata = MetadataOf(*manifest.message);
    const ObjectKey key{manifest.kind, dictionary.Intern(metadata.namespace_()),
                        dictionary.Intern(metadata.name())};
    if (key.kind == Kind::kPod) {
      ApplyPod(static_cast<const kube::Pod&>(*manifest.message));
    } else if (key.kind == Kind::kNode || key.kind == Kind::kCsiNode) {
      snapshot_.notes().Warn(
          "--apply leaves out Nodes and CSINodes. To add nodes, apply a NodeGroup with "
          "status.targetSize.");
    } else if (key.kind == Kind::kPersistentVolumeClaim) {
      claims_.push_back(static_cast<const kube::PersistentVolumeClaim*>(manifest.message.get()));
    } else if (!IsConfiguration(key.kind)) {
      ApplyObject(manifest, snapshot_.objects().Find(key));
    }
  }

  // What depends on other manifests, in whichever order they came: a workload on its HPA, and a
  // claim on its class and its volume.
  void Finish() {
    for (const ObjectKey& key : counted_) {
      const Object& workload = *snapshot_.objects().Find(key);
      CheckReplicas(snapshot_, workload, workload.Get<Workload>().replicas);
    }
    for (const ObjectKey& key : left_to_hpa_) {
      if (!counted_.contains(key)) BringWithinHpaBounds(key);
    }
    for (const kube::PersistentVolumeClaim* claim : claims_) {
      Validating(ObjectName("PersistentVolumeClaim", claim->metadata().namespace_(),
                            claim->metadata().name()),
                 [&] { CreateClaim(snapshot_, *claim); });
    }
  }

 private:
  void Refuse(const std::string& name, Refusal refusal) {
    control_.ledger().rejections[name] = {std::move(refusal)};
  }

  // A value that the model cannot take is one that the API server would not have stored.
  void Validating(const std::string& name, auto work) {
    try {
      work();
    } catch (const InputError& error) {
      Refuse(name,
             {"Validation", fmt::format("{}: Invalid value: {}", error.field(), error.problem())});
    }
  }

  // A pod that exists cannot be changed in any way that matters here, and one that has gone is its
  // controller's to replace.
  void ApplyPod(const kube::Pod& pod) {
    if (pod_names_.empty()) {
      for (const PodId id : snapshot_.cluster().pods.ids()) {
        if (snapshot_.pod(id).state != Pod::State::kGone || snapshot_.cohort(id).controller) {
          pod_names_.insert(snapshot_.cluster().NameOf(id));
        }
      }
    }
    if (pod_names_.insert(pod.metadata().namespace_() + "/" + pod.metadata().name()).second) {
      control_.CreateAlone(pod);
    }
  }

  void ApplyObject(const Manifest& manifest, const Object* old) {
    const Kind kind = manifest.kind;
    if (old != nullptr && kind == Kind::kPersistentVolume) return;  // It is bound as it is.
    std::unique_ptr<Message> message = MergedWith(old, *manifest.message, control_.now());
    CompleteAsStored(kind, old, *message);

    const std::string name = NameOfManifest(manifest);
    std::optional<Object> object;
    Validating(name,
               [&] { object = CompileObject(kind, std::move(message), snapshot_.dictionary()); });
    if (!object) return;
    object->file = snapshot_.dictionary().Intern(manifest.file);
    if (old != nullptr && IsHelmHook(*object) && TemplateHash(*object) != TemplateHash(*old)) {
      controllers_.DeleteObject(object->key);
      ApplyObject(manifest, nullptr);
      return;
    }
    if (std::optional<Refusal> refusal = Judge(*object, old)) {
      Refuse(name, std::move(*refusal));
      return;
    }
    NoteSizing(manifest, *object, old);
    const ObjectKey key = object->key;
    snapshot_.PutObject(std::move(*object));
    if (kind == Kind::kResourceQuota) control_.admission().RecountQuotas();
    controllers_.NoteObject(key);
    if (kind == Kind::kCronJob) RunOnceIfChanged(*snapshot_.objects().Find(key));
  }

  void CompleteAsStored(Kind kind, const Object* old, Message& message) {
    if (kind == Kind::kReplicationController) {
      KeepLiveFields(old, static_cast<kube::ReplicationController&>(message));
    } else if (kind == Kind::kJob) {
      CompleteJob(old, static_cast<kube::Workload&>(message));
    } else if (IsWorkload(kind)) {
      KeepLiveFields(old, static_cast<kube::Workload&>(message));
    } else if (kind == Kind::kPersistentVolume) {
      static_cast<kube::PersistentVolume&>(message).mutable_status()->set_phase("Available");
    } else if (kind == Kind::kNamespace) {
      kube::ObjectMeta& metadata = MutableMetadataOf(message);
      SetValue(*metadata.mutable_labels(), "kubernetes.io/metadata.name", metadata.name());
    }
  }

  std::optional<Refusal> Judge(const Object& object, const Object* old) {
    if (object.key.kind == Kind::kPriorityClass) {
      kube::PriorityClass candidate = object.As<kube::PriorityClass>();
      return control_.admission().Admit(candidate);
    }
    std::optional<std::string> objection = ObjectionTo(snapshot_, object, old);
    if (!objection) return std::nullopt;
    return Refusal{"Validation", std::move(*objection)};
  }

  void NoteSizing(const Manifest& manifest, const Object& object, const Object* old) {
    if (object.key.kind == Kind::kHorizontalPodAutoscaler) {
      const auto bounds = [](const Object& hpa) {
        const auto& spec = hpa.As<kube::HorizontalPodAutoscaler>().spec();
        return std::pair(spec.min_replicas(), spec.max_replicas());
      };
      const auto& target = object.As<kube::HorizontalPodAutoscaler>().spec().scale_target_ref();
      const std::optional<Kind> kind = FindKind(target.kind(), target.api_version());
      if (kind && HasReplicas(*kind) && (old == nullptr || bounds(*old) != bounds(object))) {
        left_to_hpa_.insert(
            {*kind, object.key.namespace_name, snapshot_.dictionary().Intern(target.name())});
      }
    } else if (HasReplicas(object.key.kind) &&
               (old == nullptr ||
                old->Get<Workload>().replicas != object.Get<Workload>().replicas)) {
      (StatesReplicas(manifest) ? counted_ : left_to_hpa_).insert(object.key);
    } else if (HasReplicas(object.key.kind) && !StatesReplicas(manifest) &&
               object.Get<Workload>().replicas != 1 &&
               FindValue(old->metadata->annotations(), kAppliedReplicasAnnotation) != nullptr) {
      snapshot_.notes().Warn(
          fmt::format("{} keeps its replicas here. But its last manifest had them and this one has "
                      "none, so kubectl apply sets them to 1.",
                      NameOfManifest(manifest)));
    }
  }

  // An HPA does that whatever the load, but leaves a workload with no replicas alone.
  void BringWithinHpaBounds(const ObjectKey& key) {
    const Object* workload = snapshot_.objects().Find(key);
    const auto* hpa = workload != nullptr ? HpaOf(snapshot_, *workload) : nullptr;
    if (hpa == nullptr) return;
    const int replicas = workload->Get<Workload>().replicas;
    const int bounded =
        std::max({0, hpa->spec().min_replicas(), std::min(replicas, hpa->spec().max_replicas())});
    if (replicas == 0 || bounded == replicas) return;
    snapshot_.SetReplicas(workload->key, bounded);
    control_.Touch(key);
    snapshot_.notes().Assume(
        fmt::format("{} runs its HPA's {} of {}.", snapshot_.cluster().NameOf(key),
                    bounded > replicas ? "minimum" : "maximum", Counted(bounded, "replica")));
  }

  void RunOnceIfChanged(const Object& cron_job) {
    if (control_.revisions().NewRevisionOf(cron_job).empty() || !TriggerCronJob(control_, cron_job))
      return;
    snapshot_.notes().Assume(
        "A plan has no clock, so a CronJob that is new or changed runs one Job.");
  }

  Controllers& controllers_;
  PodControl& control_;
  Snapshot& snapshot_;
  std::vector<const kube::PersistentVolumeClaim*> claims_;
  std::set<std::string> pod_names_;
  std::set<ObjectKey> counted_;      // Their manifests give them a new count of replicas.
  std::set<ObjectKey> left_to_hpa_;  // They, or their HPAs' bounds, are new.
};

}  // namespace

bool IsConfiguration(Kind kind) {
  return kind == Kind::kNodeGroup || kind == Kind::kConfigMap ||
         InfoOf(kind).scope == KindInfo::Scope::kFile;
}

void ApplyConfiguration(std::span<const LoadedChange> changes, Cluster& cluster) {
  for (const LoadedChange& change : changes) {
    for (const Manifest& manifest : change.manifests.objects) {
      if (!IsConfiguration(manifest.kind)) continue;
      Object object = CompileObject(manifest.kind, manifest.message, cluster.dictionary);
      object.file = cluster.dictionary.Intern(manifest.file);
      const ObjectKey key = object.key;
      cluster.objects.Exchange(key, std::move(object));
    }
  }
}

void ApplyManifests(Controllers& controllers, const Manifests& manifests) {
  for (const std::string& warning : manifests.warnings) {
    controllers.control().snapshot().notes().Warn(warning);
  }
  Applier applier(controllers);
  for (const Manifest& manifest : manifests.objects) applier.Apply(manifest);
  applier.Finish();
}

}  // namespace plimsoll
