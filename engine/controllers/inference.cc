#include <map>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/engine/controllers/inference.h>
#include <plimsoll/engine/controllers/keda_webhook.h>
#include <plimsoll/engine/controllers/owned_replica_sets.h>
#include <plimsoll/engine/controllers/rollout.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

void InferPriorityClass(Snapshot& snapshot, const Cohort& cohort) {
  const ObjectKey key{Kind::kPriorityClass, symbols::kEmpty, cohort.priority_class};
  if (!key.name || !cohort.shape->has_priority || snapshot.objects().Find(key) != nullptr) return;
  kube::PriorityClass inferred;
  inferred.mutable_metadata()->set_name(std::string(snapshot.dictionary()[key.name]));
  inferred.set_value(cohort.shape->priority);
  if (!cohort.shape->may_preempt) inferred.set_preemption_policy("Never");
  Put(snapshot, key.kind, std::move(inferred));
}

void InferRuntimeClass(Snapshot& snapshot, const Cohort& cohort) {
  const ObjectKey key{Kind::kRuntimeClass, symbols::kEmpty, cohort.runtime_class};
  if (!key.name || snapshot.objects().Find(key) != nullptr) return;
  const kube::PodSpec spec = Unpack(snapshot.dictionary(), cohort.key.spec);
  kube::RuntimeClass inferred;
  inferred.mutable_metadata()->set_name(spec.runtime_class_name());
  if (!spec.overhead().empty()) *inferred.mutable_overhead()->mutable_pod_fixed() = spec.overhead();
  Put(snapshot, key.kind, std::move(inferred));
  snapshot.notes().Warn(
      fmt::format("The input has no RuntimeClass {}: new pods get the overhead that running ones "
                  "have, and none "
                  "of its scheduling rules.",
                  spec.runtime_class_name()));
}

// Dumps seldom list Rollouts. A missing one is rebuilt from its ReplicaSet, unless several of its
// ReplicaSets have replicas.
void InferRollouts(Snapshot& snapshot) {
  std::map<ObjectKey, std::vector<const Object*>> with_replicas;
  for (const Object* each : snapshot.objects().OfKind(Kind::kReplicaSet)) {
    const Workload& model = each->Get<Workload>();
    if (model.owner.kind == Kind::kRollout && model.replicas > 0 &&
        OwnerOf(snapshot.cluster(), *each) == nullptr)
      with_replicas[{Kind::kRollout, each->key.namespace_name, model.owner.name}].push_back(each);
  }
  for (const auto& [key, replica_sets] : with_replicas) {
    if (replica_sets.size() > 1) continue;
    const Object& source = *replica_sets.front();
    kube::Workload rollout;
    kube::ObjectMeta& metadata = *rollout.mutable_metadata();
    metadata.set_name(std::string(snapshot.dictionary()[key.name]));
    metadata.set_namespace_(source.metadata->namespace_());
    metadata.set_uid(std::string(snapshot.dictionary()[source.Get<Workload>().owner.uid]));
    CopyTemplateDigests(*source.metadata, metadata);
    kube::Workload::Spec& spec = *rollout.mutable_spec() = source.As<kube::Workload>().spec();
    const auto is_hash = [](const kube::Entry& label) {
      return label.key() == TemplateHashLabelOf(Kind::kRollout);
    };
    EraseIf(*spec.mutable_selector()->mutable_match_labels(), is_hash);
    EraseIf(*spec.mutable_template_()->mutable_metadata()->mutable_labels(), is_hash);
    Put(snapshot, key.kind, std::move(rollout));
  }
}

void InferReplicaSets(Snapshot& snapshot) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::map<ObjectKey, kube::Workload> inferred;
  for (const CohortId id : dictionary.cohorts()) {
    const Cohort& cohort = dictionary[id];
    if (cohort.controller.kind != Kind::kReplicaSet || snapshot.census().MembersOf(id).empty() ||
        ControllerOf(snapshot.cluster(), cohort) != nullptr)
      continue;
    const Object* deployment = WorkloadOf(snapshot.cluster(), cohort);
    if (deployment == nullptr) continue;
    const auto [entry, added] =
        inferred.try_emplace({Kind::kReplicaSet, cohort.namespace_name, cohort.controller.name});
    kube::Workload& replica_set = entry->second;
    if (added) {
      replica_set = ReplicaSetFor(*deployment, std::string(dictionary[cohort.controller.name]),
                                  dictionary[dictionary[cohort.labels].Get(
                                      dictionary.Find(TemplateHashLabelOf(deployment->key.kind)))]);
      replica_set.mutable_metadata()->set_uid(std::string(dictionary[cohort.controller.uid]));
    }
    // Date the ReplicaSet by its newest pod, so that the most recent ReplicaSet counts as current.
    for (const PodId member : snapshot.census().MembersOf(id)) {
      const Pod& pod = snapshot.pod(member);
      if (!pod.IsActive()) continue;
      replica_set.mutable_spec()->set_replicas(replica_set.spec().replicas() + 1);
      kube::Timestamp& created = *replica_set.mutable_metadata()->mutable_creation_timestamp();
      created = TimestampOf(std::max(TimeOf(created), pod.created));
    }
  }
  for (auto& [key, replica_set] : inferred) Put(snapshot, key.kind, std::move(replica_set));
}

}  // namespace

void InferMissingObjects(Snapshot& snapshot) {
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    if (snapshot.census().MembersOf(id).empty()) continue;
    InferPriorityClass(snapshot, snapshot.dictionary()[id]);
    InferRuntimeClass(snapshot, snapshot.dictionary()[id]);
  }
  InferRollouts(snapshot);
  for (const Object* rollout : snapshot.objects().OfKind(Kind::kRollout)) {
    if (PodTemplateOf(*rollout).spec().containers().empty()) ResolveWorkloadRef(snapshot, *rollout);
  }
  InferReplicaSets(snapshot);
  for (const Object* scaled : snapshot.objects().OfKind(Kind::kScaledObject)) {
    if (snapshot.objects().Find(HpaKeyOf(*scaled, snapshot.dictionary())) != nullptr) continue;
    if (const std::string why = WhyKedaRefuses(snapshot, *scaled); !why.empty()) {
      snapshot.notes().Warn("KEDA's webhook would refuse " +
                            snapshot.cluster().NameOf(scaled->key) + ": " + why + ".");
    }
    StoreHpaOf(snapshot, *scaled, nullptr);
  }
}

}  // namespace plimsoll
