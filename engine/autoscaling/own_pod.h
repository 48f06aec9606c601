#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/proto/pod.pb.h>

namespace plimsoll {

// Watches the pods in which a node autoscaler itself runs.
class OwnPod {
 public:
  struct Program {
    std::string_view name;  // It starts a sentence: "The autoscaler".
    bool Cohort::* runs_in;
    bool (*is_container)(std::string_view name, std::string_view image);
  };

  // Make it before any change to the cluster. `snapshot` must outlive this object.
  OwnPod(Snapshot& snapshot, Program program);

  // Whether the input has such a pod, and none now runs on a working node. If so, it warns. Without
  // such a pod the autoscaler is taken to run outside the cluster, as it does on GKE and AKS.
  bool IsDown();

 private:
  void FindNewCohorts();

  Snapshot& snapshot_;
  Program program_;
  std::string name_;      // The name of its workload; empty if the input has no such pod.
  std::string troubles_;  // A sentence on each of its pods that the input shows not to run.
  std::size_t cohorts_seen_ = 0;
  std::vector<CohortId> cohorts_;
};

// The program's containers. Those of Deployments are preferred to those of pods, which may be out
// of date.
std::vector<kube::Container> ContainersOf(const Cluster& cluster, const OwnPod::Program& program);

// The Y of an image's tag vX.Y.Z; absent if the tag is no version.
std::optional<int> MinorVersionOfImage(std::string_view image);

}  // namespace plimsoll
