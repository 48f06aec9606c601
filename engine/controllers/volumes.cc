#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/predicates/volume_binder.h>
#include <plimsoll/proto/storage.pb.h>

namespace plimsoll {
namespace {

// The labels that a new volume's nodes must share with its first: those that the driver reports,
// or the zone if the input has no CSINode for it.
std::vector<Symbol> VolumeTopologyKeys(const Dictionary& dictionary, const Node& node,
                                       Symbol driver) {
  const std::vector<Driver>& drivers = dictionary[node.drivers];
  const auto found = std::ranges::find(drivers, driver, &Driver::name);
  return found != drivers.end() ? found->topology_keys : std::vector{symbols::kZone};
}

kube::PersistentVolume ProvisionVolume(const Snapshot& snapshot, const Object& claim,
                                       const Node& node) {
  const Dictionary& dictionary = snapshot.dictionary();
  const auto& request = claim.As<kube::PersistentVolumeClaim>().spec();
  const Symbol driver = ClassOf(snapshot.objects(), claim.Get<Claim>())->driver;

  kube::PersistentVolume volume;
  const std::string name =
      fmt::format("pvc-{}.{}", claim.metadata->namespace_(), claim.metadata->name());
  volume.mutable_metadata()->set_name(name);
  kube::PersistentVolume::Spec& spec = *volume.mutable_spec();
  *spec.mutable_access_modes() = request.access_modes();
  *spec.mutable_capacity() = request.resources().requests();
  spec.set_storage_class_name(std::string(dictionary[claim.Get<Claim>().storage_class]));
  spec.set_volume_mode(request.volume_mode());
  spec.mutable_csi()->set_driver(std::string(dictionary[driver]));
  spec.mutable_csi()->set_volume_handle(name);

  kube::NodeSelectorTerm term;
  for (const Symbol key : VolumeTopologyKeys(dictionary, node, driver)) {
    const Symbol value = LabelOf(dictionary, node, key);
    if (!value) continue;
    kube::Requirement& requirement = *term.add_match_expressions();
    requirement.set_key(std::string(dictionary[key]));
    requirement.set_operator_("In");
    requirement.add_values(std::string(dictionary[value]));
  }
  if (!term.match_expressions().empty()) {
    *spec.mutable_node_affinity()->mutable_required()->add_node_selector_terms() = term;
  }
  return volume;
}

void BindClaim(Snapshot& snapshot, const Object& claim, kube::PersistentVolume volume) {
  const std::string volume_name = volume.metadata().name();
  volume.mutable_spec()->mutable_claim_ref()->set_namespace_(claim.metadata->namespace_());
  volume.mutable_spec()->mutable_claim_ref()->set_name(claim.metadata->name());
  volume.mutable_status()->set_phase("Bound");
  Put(snapshot, Kind::kPersistentVolume, std::move(volume));
  Edit<kube::PersistentVolumeClaim>(snapshot, claim, [&](kube::PersistentVolumeClaim& bound) {
    SetValue(*bound.mutable_metadata()->mutable_annotations(), kBindCompletedAnnotation, "yes");
    bound.mutable_spec()->set_volume_name(volume_name);
    bound.mutable_status()->set_phase("Bound");
  });
}

// Of several, the newest.
const Object* DefaultClass(const Snapshot& snapshot) {
  std::vector<const Object*> classes = snapshot.objects().OfKind(Kind::kStorageClass);
  std::erase_if(classes, [](const Object* each) {
    const auto is_marked = [&](std::string_view key) {
      const std::string* mark = FindValue(each->metadata->annotations(), key);
      return mark != nullptr && *mark == "true";
    };
    return !is_marked("storageclass.kubernetes.io/is-default-class") &&
           !is_marked("storageclass.beta.kubernetes.io/is-default-class");
  });
  if (classes.empty()) return nullptr;
  return std::ranges::max(
      classes, {}, [](const Object* each) { return TimeOf(each->metadata->creation_timestamp()); });
}

}  // namespace

void CreateClaim(Snapshot& snapshot, kube::PersistentVolumeClaim claim) {
  Dictionary& dictionary = snapshot.dictionary();
  const ObjectKey key{Kind::kPersistentVolumeClaim,
                      dictionary.Intern(claim.metadata().namespace_()),
                      dictionary.Intern(claim.metadata().name())};
  if (snapshot.objects().Find(key) != nullptr) return;
  if (const Object* fallback =
          claim.spec().has_storage_class_name() ? nullptr : DefaultClass(snapshot)) {
    claim.mutable_spec()->set_storage_class_name(fallback->metadata->name());
  }
  claim.mutable_status()->set_phase("Pending");
  Put(snapshot, key.kind, std::move(claim));
  BindIfImmediate(snapshot, key);
}

void BindIfImmediate(Snapshot& snapshot, const ObjectKey& claim) {
  const Objects& objects = snapshot.objects();
  const Object& object = *objects.Find(claim);
  const auto& wanted = object.Get<Claim>();
  if (wanted.bound || IsDelayed(objects, wanted)) return;

  std::vector<const Object*> volumes = SuitableVolumes(snapshot.cluster(), claim, wanted);
  if (wanted.volume_name)
    volumes = {objects.Find({Kind::kPersistentVolume, symbols::kEmpty, wanted.volume_name})};
  const StorageClass* storage_class = ClassOf(objects, wanted);
  if (!volumes.empty()) {
    if (volumes.front() != nullptr)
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

void BindVolumes(Snapshot& snapshot, PodId pod, NodeId node) {
  if (snapshot.cohort(pod).claims.empty()) return;
  const VolumeBinder binder(snapshot.cluster(), ClaimsOf(snapshot.cluster(), snapshot.pod(pod)));
  const VolumeBinder::Plan plan = binder.PlanFor(snapshot.node(node));
  if (plan.outcome != VolumeBinder::Outcome::kServed) return;  // A profile without the filter.
  for (const VolumeBinder::Choice& choice : plan.choices) {
    const Object& claim = *snapshot.objects().Find(choice.claim);
    if (claim.Get<Claim>().bound) continue;  // The pod mounts it twice.
    BindClaim(snapshot, claim,
              choice.volume != nullptr ? choice.volume->As<kube::PersistentVolume>()
                                       : ProvisionVolume(snapshot, claim, snapshot.node(node)));
  }
}

}  // namespace plimsoll
