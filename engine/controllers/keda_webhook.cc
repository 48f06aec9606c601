#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/controllers/keda_webhook.h>
#include <plimsoll/engine/controllers/scaled_object.h>

// Follows keda/apis/keda/v1alpha1/scaledobject_webhook.go.
namespace plimsoll {

namespace {

bool HasAnnotation(const Object& object, std::string_view key, std::string_view value) {
  const std::string* found = FindValue(object.metadata->annotations(), key);
  return found != nullptr && *found == value;
}

std::string WhyCountsAreInvalid(const kube::ScaledObject::Spec& spec) {
  const int least = spec.has_min_replica_count() ? std::max(1, spec.min_replica_count()) : 0;
  if (least > spec.max_replica_count()) {
    return fmt::format("MinReplicaCount={} must be less than MaxReplicaCount={}", least,
                       spec.max_replica_count());
  }
  if (spec.has_idle_replica_count() && spec.idle_replica_count() >= least) {
    return fmt::format("IdleReplicaCount={} must be less than MinReplicaCount={}",
                       spec.idle_replica_count(), least);
  }
  return "";
}

// Whether the HPA is the ScaledObject's own, or is being handed over to it.
bool MayManage(const Object& scaled_object, const Object& hpa, Snapshot& snapshot) {
  const auto is_owner = [&](const kube::OwnerReference& owner) {
    return owner.kind() == "ScaledObject" && owner.name() == scaled_object.metadata->name();
  };
  if (std::ranges::any_of(hpa.metadata->owner_references(), is_owner)) return true;
  // A trimmed input may lack the HPA's owner.
  const Object* stored = snapshot.objects().Find(scaled_object.key);
  if (stored != nullptr && hpa.key == HpaKeyOf(*stored, snapshot.dictionary())) return true;
  return hpa.key == HpaKeyOf(scaled_object, snapshot.dictionary()) &&
         HasAnnotation(scaled_object, "scaledobject.keda.sh/transfer-hpa-ownership", "true");
}

}  // namespace

std::string WhyKedaRefuses(Snapshot& snapshot, const Object& scaled_object) {
  if (std::string why = WhyCountsAreInvalid(SpecOfScaled(scaled_object)); !why.empty()) return why;
  Dictionary& dictionary = snapshot.dictionary();
  const Symbol in = scaled_object.key.namespace_name;
  const kube::WorkloadReference reference = ScaleTargetRefOf(scaled_object);
  const auto is_target = [&](const kube::WorkloadReference& other) {
    return other.kind() == reference.kind() && other.name() == reference.name();
  };
  const auto managed_by = [&](std::string_view kind, const Object& manager) {
    return fmt::format("the workload '{}' of type '{}' is already managed by the {} '{}'",
                       reference.name(), reference.kind(), kind, manager.metadata->name());
  };
  for (const Object* other : snapshot.objects().InNamespace(Kind::kScaledObject, in)) {
    if (other->key == scaled_object.key) continue;
    if (is_target(ScaleTargetRefOf(*other))) return managed_by("ScaledObject", *other);
    if (const ObjectKey hpa = HpaKeyOf(*other, dictionary);
        hpa == HpaKeyOf(scaled_object, dictionary)) {
      return fmt::format("the HPA '{}' is already managed by the ScaledObject '{}'",
                         dictionary[hpa.name], other->metadata->name());
    }
  }
  for (const Object* hpa : snapshot.objects().InNamespace(Kind::kHorizontalPodAutoscaler, in)) {
    if (is_target(hpa->As<kube::HorizontalPodAutoscaler>().spec().scale_target_ref()) &&
        !HasAnnotation(*hpa, "validations.keda.sh/hpa-ownership", "false") &&
        !MayManage(scaled_object, *hpa, snapshot)) {
      return managed_by("hpa", *hpa);
    }
  }
  return "";
}

}  // namespace plimsoll
