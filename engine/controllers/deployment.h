#pragma once

#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

namespace kube {
class Workload;
}

// Sizes a Deployment's ReplicaSets, as far as its rollout can go with the pods that are available
// now, and lets them make and delete pods.
void SyncDeployment(PodControl& control, const Object& deployment);

// The ReplicaSet that a Deployment would make of its template, with no replicas yet.
kube::Workload ReplicaSetFor(const Object& deployment, const std::string& name,
                             std::string_view hash);

}  // namespace plimsoll
