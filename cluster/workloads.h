#pragma once

#include <array>
#include <optional>
#include <string>

#include <plimsoll/cluster/cluster.h>

// The ties between pods and what makes them.
namespace plimsoll {

namespace kube {
class Pod;
class PodTemplate;
}  // namespace kube

inline constexpr auto kWorkloadKinds =
    std::to_array({Kind::kDeployment, Kind::kReplicaSet, Kind::kStatefulSet, Kind::kDaemonSet,
                   Kind::kJob, Kind::kCronJob, Kind::kReplicationController});

inline bool HasReplicas(Kind kind) {
  return kind == Kind::kDeployment || kind == Kind::kReplicaSet || kind == Kind::kStatefulSet ||
         kind == Kind::kReplicationController;
}

inline bool IsWorkload(Kind kind) { return std::ranges::count(kWorkloadKinds, kind) > 0; }

// Makes `owner` the controller of the object with that metadata.
void SetController(kube::ObjectMeta& metadata, const Object& owner);

// These three take an object of one of kWorkloadKinds.
const kube::PodTemplate& PodTemplateOf(const Object& workload);
// A pod of its template, owned by it, as the controller submits it: before defaults and admission.
kube::Pod PodFromTemplate(const Object& workload);
// The cohort of that pod.
CohortId TemplateCohort(const Cluster& cluster, Dictionary& dictionary, const Object& workload);

// The workload that controls this one; null if there is none in the cluster.
const Object* OwnerOf(const Cluster& cluster, const Object& workload);

// The object that controls such pods; null if there is none in the cluster.
const Object* ControllerOf(const Cluster& cluster, const Cohort& cohort);

// The workload that people know the pods by: the Deployment, and not its ReplicaSet. Null if there
// is none in the cluster.
const Object* WorkloadOf(const Cluster& cluster, const Cohort& cohort);

// "Deployment/shop/web", even where only the pods are in the input; empty if they have no owner.
std::string WorkloadNameOf(const Cluster& cluster, const Cohort& cohort);

}  // namespace plimsoll
