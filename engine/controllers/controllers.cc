#include <fmt/core.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/controllers.h>
#include <plimsoll/engine/controllers/daemon_set.h>
#include <plimsoll/engine/controllers/deployment.h>
#include <plimsoll/engine/controllers/inference.h>
#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/engine/controllers/stateful_set.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

Snapshot& WithInferredObjects(Snapshot& snapshot) {
  InferMissingObjects(snapshot);
  return snapshot;
}

}  // namespace

Controllers::Controllers(Snapshot& snapshot, const AdmissionOptions& options, Ledger& ledger,
                         Time now, const AdmissionRegistry& plugins)
    : snapshot_(WithInferredObjects(snapshot)), control_(snapshot, options, ledger, now, plugins) {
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
  if (workload.metadata->has_deletion_timestamp()) return;
  switch (workload.key.kind) {
    case Kind::kDeployment:
      SyncDeployment(control_, workload);
      break;
    case Kind::kStatefulSet:
      SyncStatefulSet(control_, workload);
      break;
    case Kind::kDaemonSet:
      SyncDaemonSet(control_, workload);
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

void Controllers::SyncDaemonSets(const PodControl::Touched& touched) {
  const Sites sites(snapshot_, touched.nodes);
  for (const Object* each : snapshot_.objects().OfKind(Kind::kDaemonSet)) {
    if (touched.workloads.contains(each->key) || each->metadata->has_deletion_timestamp()) continue;
    SyncDaemonSet(control_, *each, &sites);
  }
}

void Controllers::RunOnce() {
  for (const Pod& orphan : std::exchange(orphans_, {})) control_.CreateCopy(orphan);
  for (auto touched = control_.TakeTouched(); !touched.empty(); touched = control_.TakeTouched()) {
    for (const ObjectKey& key : touched.workloads) {
      if (const Object* workload = snapshot_.objects().Find(key)) Sync(*workload);
    }
    if (!touched.nodes.empty()) SyncDaemonSets(touched);
  }
  control_.budgets().Update();
}

void Controllers::ReplaceIfOrphan(PodId pod) {
  Pod gone = snapshot_.pod(pod);
  const Cohort& cohort = snapshot_.cohort(pod);
  if (!cohort.controller || !gone.IsActive() || HasKnownController(gone.cohort)) return;
  if (gone.node && cohort.IsItsNodesOwn()) gone.pinned_node = snapshot_.node(gone.node).name;
  orphans_.push_back(gone);
}

void Controllers::DeletePod(PodId pod) {
  ReplaceIfOrphan(pod);
  control_.Delete(pod);
}

void Controllers::Evict(PodId pod, std::string_view cause) {
  const Cohort& cohort = snapshot_.cohort(pod);
  const Pod& evicted = snapshot_.pod(pod);
  // A daemon or a mirror pod is its node's, and only a preempted one has a node to come back to.
  const bool is_nodes_own = cohort.IsItsNodesOwn();
  if (!evicted.IsTerminating() && (!is_nodes_own || cause == Ledger::kPreempted)) {
    control_.ledger().evictions.push_back(
        {pod, evicted.node, cause, !cohort.controller && !is_nodes_own});
    ReplaceIfOrphan(pod);
  }
  control_.Delete(pod);
}

void Controllers::EvictAllFrom(NodeId node, std::string_view cause) {
  for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
    Evict(pod, cause);
    if (snapshot_.pod(pod).node) control_.Remove(pod);
  }
}

void Controllers::NoteBinding(PodId pod) {
  control_.ledger().placed.push_back(pod);
  control_.Touch(pod);
}

bool Controllers::HasKnownController(CohortId cohort) const {
  const Cohort& owned = snapshot_.dictionary()[cohort];
  const std::optional<Kind>& kind = owned.controller.kind;
  return ControllerOf(snapshot_.cluster(), owned) != nullptr ||
         (kind && deleted_.contains({*kind, owned.namespace_name, owned.controller.name}));
}

void Controllers::NoteObject(const ObjectKey& key) {
  const Object* object = snapshot_.objects().Find(key);
  if (key.kind == Kind::kPodDisruptionBudget) control_.budgets().TouchBudget(key);
  if (object != nullptr && IsWorkload(key.kind)) {
    control_.ownership().Register(*object);
    const Object* owner = OwnerOf(snapshot_.cluster(), *object);
    control_.Touch(owner != nullptr ? owner->key : key);
  }
  control_.RetryRefused();
}

void Controllers::DeleteObject(const ObjectKey& key) {
  deleted_.insert(key);
  if (key.kind == Kind::kStatefulSet) ReleaseClaims(control_, *snapshot_.objects().Find(key));
  for (const Object* child : control_.ownership().ChildrenOf(key))
    DeleteObject(ObjectKey(child->key));
  for (const PodId pod : control_.ownership().ActivePodsOf(key)) control_.Delete(pod);
  control_.ledger().rejections.erase(snapshot_.cluster().NameOf(key));
  control_.ClearStall(key);
  snapshot_.EraseObject(key);
  NoteObject(key);
}

}  // namespace plimsoll
