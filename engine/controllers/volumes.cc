#include <fmt/format.h>

#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/engine/apiserver/bind_claim.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/predicates/volume_binder.h>
#include <plimsoll/proto/storage.pb.h>

// Follows kubernetes/pkg/controller/volume/persistentvolume/pv_controller.go and
// kubernetes/plugin/pkg/admission/storage/storageclass/setdefault/admission.go.

namespace plimsoll {

namespace {

// Binds a claim to an existing or newly provisioned volume, unless it is WaitForFirstConsumer.
void BindIfImmediate(Snapshot& snapshot, const ObjectKey& claim) {
  const Objects& objects = snapshot.objects();
  const Object& object = *objects.Find(claim);
  const auto& wanted = object.Get<Claim>();
  if (wanted.bound || IsDelayed(objects, wanted)) return;

  if (wanted.volume_name) {
    const Object* named =
        objects.Find({Kind::kPersistentVolume, symbols::kEmpty, wanted.volume_name});
    if (named != nullptr && !IsOfAnotherClaim(named->Get<Volume>(), claim))
      BindClaim(snapshot, object, named->As<kube::PersistentVolume>());
    return;
  }
  const std::vector<const Object*> volumes = SuitableVolumes(snapshot.cluster(), claim, wanted);
  const StorageClass* storage_class = ClassOf(objects, wanted);
  if (!volumes.empty()) {
    BindClaim(snapshot, object, volumes.front()->As<kube::PersistentVolume>());
  } else if (storage_class != nullptr && storage_class->driver) {
    snapshot.notes().Assume(fmt::format(
        "StorageClass {} binds at once, in a zone of its own choosing; its new volumes are taken "
        "to be reachable from every node.",
        snapshot.dictionary()[wanted.storage_class]));
    BindClaim(snapshot, object, ProvisionVolume(snapshot, object, Node()));
  } else if (objects.OfKind(Kind::kStorageClass).empty()) {
    snapshot.notes().Warn("The input has no StorageClasses, so new claims get no volumes.");
  }
}

}  // namespace

void CreateClaim(Snapshot& snapshot, kube::PersistentVolumeClaim claim) {
  Dictionary& dictionary = snapshot.dictionary();
  const ObjectKey key{Kind::kPersistentVolumeClaim,
                      dictionary.Intern(claim.metadata().namespace_()),
                      dictionary.Intern(claim.metadata().name())};
  if (snapshot.objects().Find(key) != nullptr) return;
  if (const Object* fallback = claim.spec().has_storage_class_name()
                                   ? nullptr
                                   : DefaultStorageClass(snapshot.objects())) {
    claim.mutable_spec()->set_storage_class_name(fallback->metadata->name());
  }
  claim.mutable_status()->set_phase("Pending");
  Put(snapshot, key.kind, std::move(claim));
  BindIfImmediate(snapshot, key);
}

void DeleteClaim(Snapshot& snapshot, ObjectKey claim) {
  const Object* object = snapshot.objects().Find(claim);
  if (object == nullptr) return;
  const Claim deleted = object->Get<Claim>();
  snapshot.EraseObject(claim);
  const Object* volume =
      snapshot.objects().Find({Kind::kPersistentVolume, symbols::kEmpty, deleted.volume_name});
  if (volume == nullptr || !deleted.bound || IsOfAnotherClaim(volume->Get<Volume>(), claim)) return;
  // No pod can use a retained volume either, so the reclaim policy makes no difference.
  const StorageClass* storage_class = ClassOf(snapshot.objects(), deleted);
  if (storage_class != nullptr && storage_class->driver) return snapshot.EraseObject(volume->key);
  Edit<kube::PersistentVolume>(snapshot, *volume, [](kube::PersistentVolume& released) {
    released.mutable_status()->set_phase("Released");
  });
}

}  // namespace plimsoll
