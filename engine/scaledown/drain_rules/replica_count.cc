#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

namespace {

// Where the autoscaler looks the controller up. For three kinds it does not read the API group.
std::optional<Kind> KindToLookUp(const Dictionary& dictionary, const Cohort& cohort) {
  const std::string_view kind = dictionary[cohort.controller.kind_name];
  if (kind == "ReplicationController") return Kind::kReplicationController;
  if (cohort.controller.kind == Kind::kDaemonSet) return Kind::kDaemonSet;
  if (cohort.is_daemon) return std::nullopt;
  if (kind == "Job") return Kind::kJob;
  if (kind == "ReplicaSet") return Kind::kReplicaSet;
  if (cohort.controller.kind == Kind::kStatefulSet) return Kind::kStatefulSet;
  return std::nullopt;
}

}  // namespace

// A pod is only evicted if its controller is there to bring it back, and is not too small.
std::optional<Drainability> RequireEnoughReplicas(const DrainContext& context, PodId pod) {
  const ScaleDownOptions& options = context.options.scale_down;
  if (!options.skip_nodes_with_custom_controller_pods) return std::nullopt;
  const Cluster& cluster = context.snapshot.cluster();
  const Cohort& cohort = context.snapshot.cohort(pod);
  const std::optional<Kind> kind = KindToLookUp(cluster.dictionary, cohort);
  if (!kind) return std::nullopt;

  const Object* controller =
      cluster.objects.Find({*kind, cohort.namespace_name, cohort.controller.name});
  // A Deployment stands for a ReplicaSet that the dump has left out.
  if (controller == nullptr) controller = WorkloadOf(cluster, cohort);
  if (controller == nullptr) return Drainability::Block(stays::kControllerNotFound);
  const bool is_counted = kind == Kind::kReplicaSet || kind == Kind::kReplicationController;
  if (is_counted && controller->Get<Workload>().replicas < options.min_replica_count) {
    return Drainability::Block(stays::kMinReplicas);
  }
  return std::nullopt;
}

}  // namespace plimsoll
