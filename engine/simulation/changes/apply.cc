#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/link_devices.h>
#include <plimsoll/cluster/node_group_update.h>
#include <plimsoll/cluster/own_annotations.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/apply.h>
#include <plimsoll/engine/apiserver/canonical_text.h>
#include <plimsoll/engine/apiserver/object_validation.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/keda_scaler.h>
#include <plimsoll/engine/controllers/keda_webhook.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/engine/simulation/unmodelled_holds.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

using google::protobuf::Message;

// ApplyConfiguration has already made or changed the group.
void MarkAsApplied(Snapshot& snapshot, NodeGroup::Type type, const std::string& name) {
  for (const NodeGroupId id : snapshot.groups()) {
    if (snapshot.group(id).type != type || snapshot.group(id).name != name) continue;
    NodeGroup group = snapshot.group(id);
    group.applied = true;
    if (type == NodeGroup::Type::kNodePool) group.closed = false;
    snapshot.UpdateGroup(id, std::move(group));
  }
}

std::string NameOfManifest(const Manifest& manifest) {
  const kube::ObjectMeta& metadata = MetadataOf(*manifest.message);
  return ObjectName(InfoOf(manifest.kind).name, metadata.namespace_(), metadata.name());
}

// For an object that has no namespace. Null if the cluster lacks it.
const Object* FindStored(const Manifest& manifest, const Cluster& cluster) {
  return cluster.objects.Find({manifest.kind, symbols::kEmpty,
                               cluster.dictionary.Find(MetadataOf(*manifest.message).name())});
}

void StoreManifest(const Manifest& manifest, std::shared_ptr<const Message> message,
                   Cluster& cluster) {
  StoreObject(cluster, manifest.kind, std::move(message), cluster.dictionary.Intern(manifest.file));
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
  Applier(Controllers& controllers, const KubernetesRules& rules)
      : rules_(rules),
        controllers_(controllers),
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
    } else if (key.kind == Kind::kNodeGroup) {
      MarkAsApplied(snapshot_, NodeGroup::Type::kNodeGroup, metadata.name());
    } else if (!IsConfiguration(key.kind)) {
      ApplyObject(manifest, snapshot_.objects().Find(key));
    }
  }

  // Does the work that depends on other manifests, which may come in any order. A claim depends
  // on its StorageClass and its volume, and a ScaledObject on its workload.
  void Finish() {
    unmodelled_.Warn();
    for (const auto& [key, earlier] : scaled_objects_)
      ReconcileScaledObject(control_, *snapshot_.objects().Find(key),
                            earlier ? &*earlier : nullptr);
    for (const kube::PersistentVolumeClaim* claim : claims_) {
      Validating(ObjectName("PersistentVolumeClaim", claim->metadata().namespace_(),
                            claim->metadata().name()),
                 [&] { CreateClaim(snapshot_, *claim); });
    }
  }

 private:
  void Reject(const std::string& name, AdmissionError error) {
    control_.record().rejections[name] = {std::move(error)};
  }

  // Runs `work`, and records an InputError as a rejection, since the API server would refuse that
  // value.
  void Validating(const std::string& name, auto work) {
    try {
      work();
    } catch (const InputError& error) {
      Reject(name,
             {"Validation", fmt::format("{}: Invalid value: {}", error.field(), error.problem())});
    }
  }

  // Creates the pod only if its name is new. An existing pod's scheduling fields are immutable, and
  // a deleted pod is replaced by its controller, if it has one.
  void ApplyPod(const kube::Pod& pod) {
    if (pod_names_.empty()) {
      for (const PodId id : snapshot_.cluster().pods.ids()) {
        if (snapshot_.pod(id).state != Pod::State::kGone || snapshot_.cohort(id).controller) {
          pod_names_.insert(snapshot_.cluster().NameOf(id));
        }
      }
    }
    if (pod_names_.insert(pod.metadata().namespace_() + "/" + pod.metadata().name()).second) {
      const PodId made = control_.CreateAlone(pod);
      if (made) unmodelled_.Add(made, /*is_applied=*/true);
    }
  }

  void ApplyObject(const Manifest& manifest, const Object* old) {
    const Kind kind = manifest.kind;
    if (old != nullptr && kind == Kind::kPersistentVolume) return;  // Keep its binding.
    std::unique_ptr<Message> message = AsApplied(manifest, old, control_.now());
    const bool assumes_values = old != nullptr && IsWorkload(kind) &&
                                AssumeSameSecretValues(*old->metadata, MutableMetadataOf(*message));

    const std::string name = NameOfManifest(manifest);
    std::optional<Object> object;
    Validating(name,
               [&] { object = CompileObject(kind, std::move(message), snapshot_.dictionary()); });
    if (!object) return;
    object->file = snapshot_.dictionary().Intern(manifest.file);
    if (assumes_values && TemplateHash(*object) == TemplateHash(*old)) {
      snapshot_.notes().Assume(
          "A saved cluster has no environment values, commands, arguments or pod annotations to "
          "compare with a manifest's, so they are taken to be unchanged. If they did change, add "
          "--restart for that workload, or use a dump or --live.");
    }
    if (old != nullptr && IsHelmHook(*object) && TemplateHash(*object) != TemplateHash(*old)) {
      controllers_.DeleteObject(object->key);
      ApplyObject(manifest, nullptr);
      return;
    }
    if (std::optional<AdmissionError> error = Validate(*object, old)) {
      Reject(name, std::move(*error));
      return;
    }
    if (old != nullptr && kind == Kind::kResourceClaim) return;  // Keep its allocation.
    if (old != nullptr) NoteMerge(manifest, *object, *old);
    unmodelled_.Add(*object, /*is_applied=*/true);

    const ObjectKey key = object->key;
    if (kind == Kind::kNodePool)
      MarkAsApplied(snapshot_, NodeGroup::Type::kNodePool, MetadataOf(*manifest.message).name());
    if (kind == Kind::kScaledObject)
      scaled_objects_.try_emplace(key, old != nullptr ? std::optional(*old) : std::nullopt);
    snapshot_.PutObject(std::move(*object));
    if (kind == Kind::kResourceSlice) MoveSliceIntoItsNode(snapshot_, key);
    if (kind == Kind::kResourceQuota) control_.admission().RecountQuotas();
    controllers_.NoteObject(key);
    if (kind == Kind::kCronJob && !control_.has_clock())
      RunOnceIfChanged(*snapshot_.objects().Find(key));
  }

  std::optional<AdmissionError> Validate(const Object& object, const Object* old) {
    if (object.key.kind == Kind::kPriorityClass) {
      kube::PriorityClass candidate = object.As<kube::PriorityClass>();
      return control_.admission().Admit(candidate);
    }
    if (object.key.kind == Kind::kScaledObject) {
      if (std::string why = WhyKedaRefuses(snapshot_, object); !why.empty())
        return AdmissionError{"vscaledobject.kb.io", std::move(why)};
    }
    std::optional<std::string> why_not = ValidateObject(snapshot_, object, old, rules_);
    if (!why_not) return std::nullopt;
    return AdmissionError{"Validation", std::move(*why_not)};
  }

  // Says where kubectl's merge does what the manifest's author may not expect.
  void NoteMerge(const Manifest& manifest, const Object& merged, const Object& old) {
    const Kind kind = manifest.kind;
    if (HasReplicas(kind) && !StatesReplicas(manifest) &&
        merged.Get<Workload>().replicas != old.Get<Workload>().replicas) {
      snapshot_.notes().Warn(
          fmt::format("The last manifest of {} had replicas and this one has none, so kubectl "
                      "apply sets them to 1.",
                      NameOfManifest(manifest)));
    }
    if (kind == Kind::kJob || !MergesThreeWays(old) || old.As<kube::Workload>().has_last_applied())
      return;
    const Object written{merged.key, manifest.message, &MetadataOf(*manifest.message)};
    if (old.As<kube::Workload>().has_outline()
            ? HaveSameTemplate(written, merged)
            : MeanTheSame(PodTemplateOf(written), PodTemplateOf(merged))) {
      return;
    }
    snapshot_.notes().Assume(fmt::format(
        "{} was not made by kubectl apply, so its template keeps the fields that the manifest "
        "lacks, though Helm may remove them. To remove one here, set it to null.",
        NameOfManifest(manifest)));
  }

  void RunOnceIfChanged(const Object& cron_job) {
    if (control_.revisions().NewRevisionOf(cron_job).empty() || !TriggerCronJob(control_, cron_job))
      return;
    snapshot_.notes().Assume(
        "A plan has no clock, so a CronJob that is new or changed runs one Job.");
  }

  KubernetesRules rules_;
  Controllers& controllers_;
  PodControl& control_;
  Snapshot& snapshot_;
  std::vector<const kube::PersistentVolumeClaim*> claims_;
  std::map<ObjectKey, std::optional<Object>> scaled_objects_;  // With what each has replaced.
  std::set<std::string> pod_names_;
  UnmodelledHolds unmodelled_{snapshot_};
};

}  // namespace

bool IsConfiguration(Kind kind) {
  return kind == Kind::kNodeGroup || kind == Kind::kListedPool || kind == Kind::kEksctlConfig ||
         kind == Kind::kConfigMap || InfoOf(kind).scope == KindInfo::Scope::kFile;
}

void ApplyConfiguration(std::span<const LoadedChange> changes, Cluster& cluster) {
  for (const LoadedChange& change : changes) {
    for (const Manifest& manifest : change.manifests.objects) {
      if (manifest.kind == Kind::kNodeGroup) {
        StoreManifest(
            manifest,
            UpdatedNodeGroup(cluster, static_cast<const kube::NodeGroup&>(*manifest.message)),
            cluster);
      } else if (IsConfiguration(manifest.kind)) {
        StoreManifest(manifest, manifest.message, cluster);
      } else if (IsAmong(manifest.kind, kNodePoolKinds)) {
        const Object* old = FindStored(manifest, cluster);
        if (old != nullptr && manifest.kind == Kind::kEc2NodeClass) {
          cluster.notes.Assume(
              "Of an applied EC2NodeClass, only changes to the image, the disks and the kubelet "
              "are seen. A change to others, such as userData, also drifts its nodes.");
        }
        StoreManifest(manifest, AsApplied(manifest, old, cluster.newest_time), cluster);
      }
    }
  }
}

void AnnounceNodePools(const LoadedChange& later, Cluster& cluster) {
  for (const Manifest& manifest : later.manifests.objects) {
    if (manifest.kind != Kind::kNodePool || FindStored(manifest, cluster) != nullptr) continue;
    std::shared_ptr<Message> message = AsApplied(manifest, nullptr, cluster.newest_time);
    SetValue(*MutableMetadataOf(*message).mutable_annotations(), kAnnouncedAnnotation, "true");
    StoreManifest(manifest, std::move(message), cluster);
  }
}

void ApplyManifests(Controllers& controllers, const Manifests& manifests,
                    const KubernetesRules& rules) {
  for (const std::string& warning : manifests.warnings) {
    controllers.control().snapshot().notes().Warn(warning);
  }
  Applier applier(controllers, rules);
  for (const Manifest& manifest : manifests.objects) applier.Apply(manifest);
  applier.Finish();
}

}  // namespace plimsoll
