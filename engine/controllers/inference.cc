#include <map>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/deployment.h>
#include <plimsoll/engine/controllers/inference.h>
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

void InferReplicaSets(Snapshot& snapshot) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::map<ObjectKey, kube::Workload> inferred;
  for (const CohortId id : dictionary.cohorts()) {
    const Cohort& cohort = dictionary[id];
    if (cohort.controller.kind != Kind::kReplicaSet ||
        ControllerOf(snapshot.cluster(), cohort) != nullptr)
      continue;
    const Object* deployment = WorkloadOf(snapshot.cluster(), cohort);
    if (deployment == nullptr) continue;
    const auto [entry, added] =
        inferred.try_emplace({Kind::kReplicaSet, cohort.namespace_name, cohort.controller.name});
    kube::Workload& replica_set = entry->second;
    if (added) {
      replica_set = ReplicaSetFor(
          *deployment, std::string(dictionary[cohort.controller.name]),
          dictionary[dictionary[cohort.labels].Get(dictionary.Find(kTemplateHashLabel))]);
      replica_set.mutable_metadata()->set_uid(std::string(dictionary[cohort.controller.uid]));
    }
    // It is taken to be as old as its newest pod, so that the latest of them counts as current.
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
  InferReplicaSets(snapshot);
}

}  // namespace plimsoll
