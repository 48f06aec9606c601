#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/controllers.h>
#include <plimsoll/engine/controllers/deployment.h>
#include <plimsoll/engine/controllers/inference.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/job_failures.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/engine/controllers/rollout.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/engine/controllers/stateful_set.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/proto/meta.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

Snapshot& WithInferredObjects(Snapshot& snapshot) {
  InferMissingObjects(snapshot);
  return snapshot;
}

void EraseHistory(Snapshot& snapshot, const ObjectKey& set) {
  const auto is_the_set = [&](const kube::OwnerReference& owner) {
    return owner.kind() == InfoOf(set.kind).name && owner.name() == snapshot.dictionary()[set.name];
  };
  for (const Object* revision :
       snapshot.objects().InNamespace(Kind::kControllerRevision, set.namespace_name)) {
    if (std::ranges::any_of(revision->metadata->owner_references(), is_the_set))
      snapshot.EraseObject(revision->key);
  }
}

}  // namespace

Controllers::Controllers(Snapshot& snapshot, const AdmissionOptions& options, EventRecord& record,
                         Time now, const AdmissionRegistry& plugins)
    : snapshot_(WithInferredObjects(snapshot)), control_(snapshot, options, record, now, plugins) {
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) {
      if (OwnerOf(snapshot.cluster(), *workload) == nullptr) control_.Touch(workload->key);
    }
  }
  CheckPodLimit();
}

void Controllers::CheckPodLimit() const {
  std::int64_t wanted = 0;
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot_.objects().OfKind(kind)) {
      if (kind == Kind::kJob) {
        wanted += PodsWantedByJob(*workload);
      } else if (HasReplicas(kind) && OwnerOf(snapshot_.cluster(), *workload) == nullptr) {
        wanted += workload->Get<Workload>().replicas;
      }
    }
  }
  if (std::cmp_greater(wanted, limits::kPods)) {
    throw InputError(fmt::format("the workloads want {}, past the limit of {}",
                                 Counted(wanted, "pod"), WithCommas(limits::kPods)));
  }
}

void Controllers::Sync(const Object& workload) {
  if (workload.metadata->has_deletion_timestamp() || stand_ins_.contains(workload.key)) return;
  switch (workload.key.kind) {
    case Kind::kDeployment:
      SyncDeployment(control_, workload);
      break;
    case Kind::kRollout:
      SyncRollout(control_, workload);
      break;
    case Kind::kStatefulSet:
      SyncStatefulSet(control_, workload);
      break;
    case Kind::kDaemonSet:
      daemon_sets_.Sync(workload);
      break;
    case Kind::kJob:
      SyncJob(control_, workload);
      break;
    case Kind::kCronJob:
      for (const Object* job : control_.ownership().ChildrenOf(workload.key)) Sync(*job);
      break;
    default:
      SyncReplicaSet(control_, workload);
  }
}

void Controllers::LeaveToTrace(const ObjectKey& stand_in, bool is_left) {
  if (is_left) {
    stand_ins_.insert(stand_in);
  } else {
    stand_ins_.erase(stand_in);
  }
}

void Controllers::RunOnce() {
  for (const Pod& orphan : std::exchange(orphans_, {})) control_.CreateCopy(orphan);
  for (auto touched = control_.TakeTouched(); !touched.empty(); touched = control_.TakeTouched()) {
    for (const ObjectKey& key : touched.workloads) {
      if (const Object* workload = snapshot_.objects().Find(key)) Sync(*workload);
    }
    if (!touched.nodes.empty()) daemon_sets_.SyncNodes(touched);
  }
  control_.budgets().Update();
}

void Controllers::ReplaceIfOrphan(PodId pod) {
  Pod gone = snapshot_.pod(pod);
  const Cohort& cohort = snapshot_.cohort(pod);
  if (!cohort.controller || !gone.IsActive() || IsTraced(pod) || HasKnownController(gone.cohort))
    return;
  // A StatefulSet's pod keeps its name while it is stuck, so EvictAllFrom replaces it.
  if (cohort.controller.kind == Kind::kStatefulSet && gone.node && cohort.grace_seconds > 0 &&
      IsUnreachable(snapshot_.dictionary(), snapshot_.node(gone.node))) {
    return;
  }
  if (gone.node && cohort.IsItsNodesOwn()) gone.pinned_node = snapshot_.node(gone.node).name;
  orphans_.push_back(gone);
}

bool Controllers::DeletePod(PodId pod, bool is_eviction) {
  ReplaceIfOrphan(pod);
  const bool is_given_up = !IsTraced(pod) && CountJobFailure(control_, pod, is_eviction);
  control_.Delete(pod);
  return is_given_up;
}

void Controllers::Evict(PodId pod, EvictionCause cause) {
  const Cohort& cohort = snapshot_.cohort(pod);
  const Pod& evicted = snapshot_.pod(pod);
  // A DaemonSet pod or mirror pod belongs to its node. It counts as evicted only if it was
  // preempted, because only then is there a node for it to return to.
  const bool is_nodes_own = cohort.IsItsNodesOwn();
  if (!evicted.IsTerminating() && (!is_nodes_own || cause == EvictionCause::kPreempted)) {
    const bool is_lost = (!cohort.controller && !is_nodes_own) ||
                         (!IsTraced(pod) && CountJobFailure(control_, pod, /*is_disruption=*/true));
    control_.record().evictions.push_back({pod, evicted.node, cause, is_lost});
    ReplaceIfOrphan(pod);
  }
  control_.Delete(pod);
}

void Controllers::EvictAllFrom(NodeId node, EvictionCause cause) {
  for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
    Evict(pod, cause);
    if (control_.IsStuck(pod) && snapshot_.cohort(pod).controller.kind == Kind::kStatefulSet &&
        !HasKnownController(snapshot_.pod(pod).cohort)) {
      orphans_.push_back(snapshot_.pod(pod));
    }
    if (snapshot_.pod(pod).node) control_.Remove(pod);
  }
}

void Controllers::NoteBinding(PodId pod) {
  control_.record().placed.push_back(pod);
  control_.Touch(pod);
}

bool Controllers::HasKnownController(CohortId cohort) const {
  const Cohort& owned = snapshot_.dictionary()[cohort];
  const std::optional<Kind>& kind = owned.controller.kind;
  return ControllerOf(snapshot_.cluster(), owned) != nullptr ||
         (kind && deleted_.contains({*kind, owned.namespace_name, owned.controller.name}));
}

// `changed` is a Deployment that Rollouts may refer to, or such a Rollout.
void Controllers::ResolveWorkloadRefsTo(const ObjectKey& changed) {
  for (const Object* rollout :
       snapshot_.objects().InNamespace(Kind::kRollout, changed.namespace_name)) {
    const std::string& source = rollout->As<kube::Workload>().spec().workload_ref().name();
    if (rollout->key != changed && source != snapshot_.dictionary()[changed.name]) continue;
    control_.Touch(rollout->key);
    ResolveWorkloadRef(snapshot_, *rollout);
  }
}

void Controllers::NoteObject(const ObjectKey& key) {
  if (OwnsReplicaSets(key.kind)) ResolveWorkloadRefsTo(key);
  const Object* object = snapshot_.objects().Find(key);
  if (key.kind == Kind::kPodDisruptionBudget) control_.budgets().TouchBudget(key);
  if (object != nullptr && IsWorkload(key.kind)) {
    control_.ownership().Register(*object);
    const Object* owner = OwnerOf(snapshot_.cluster(), *object);
    control_.Touch(owner != nullptr ? owner->key : key);
  }
  control_.RetryRefused();
}

void Controllers::NoteTemplate(const ObjectKey& workload) {
  if (workload.kind == Kind::kDeployment) ResolveWorkloadRefsTo(workload);
  control_.Touch(workload);
}

void Controllers::DeleteObject(ObjectKey key) {
  deleted_.insert(key);
  if (key.kind == Kind::kScaledObject)
    snapshot_.EraseObject(HpaKeyOf(*snapshot_.objects().Find(key), snapshot_.dictionary()));
  if (key.kind == Kind::kStatefulSet) ReleaseClaims(control_, *snapshot_.objects().Find(key));
  if (key.kind == Kind::kStatefulSet || key.kind == Kind::kDaemonSet) EraseHistory(snapshot_, key);
  for (const Object* child : control_.ownership().ChildrenOf(key)) DeleteObject(child->key);
  for (const PodId pod : control_.ownership().ActivePodsOf(key)) control_.Delete(pod);
  control_.record().rejections.erase(snapshot_.cluster().NameOf(key));
  // A Deployment makes a deleted ReplicaSet again, or gives its replicas to the others.
  if (const Object* object = IsWorkload(key.kind) ? snapshot_.objects().Find(key) : nullptr) {
    if (const Object* owner = OwnerOf(snapshot_.cluster(), *object)) control_.Touch(owner->key);
  }
  control_.ClearStall(key);
  key.kind == Kind::kPersistentVolumeClaim ? DeleteClaim(snapshot_, key)
                                           : snapshot_.EraseObject(key);
  NoteObject(key);
}

}  // namespace plimsoll
