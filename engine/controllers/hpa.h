#pragma once

#include <plimsoll/base/notes.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {

// Where an HPA takes `replicas` once its pods' requests go from those of `before` to those of
// `after`, if they go on using in all what its status says that they use now.
int ReplicasAfterResize(const kube::HorizontalPodAutoscaler& hpa, int replicas,
                        const kube::PodSpec& before, const kube::PodSpec& after, Notes& notes);

}  // namespace plimsoll
