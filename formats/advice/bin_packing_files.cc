#include <plimsoll/formats/advice/bin_packing_files.h>

namespace plimsoll {

std::string MostAllocatedConfiguration() {
  return R"(apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  pluginConfig:
  - name: NodeResourcesFit
    args: {scoringStrategy: {type: MostAllocated}}
)";
}

std::vector<AdviceFile> BinPackingFiles(std::span<const Object* const> workloads,
                                        Platform platform) {
  std::string commands = "# First give kube-scheduler the profile in scheduler.yaml.\n";
  if (platform == Platform::kEks) {
    commands =
        "# First set the EKS cluster's kubeSchedulerConfig.nodeResourcesFit.scoringStrategy.type\n"
        "# to MostAllocated.\n";
  } else if (platform == Platform::kGke) {
    commands =
        R"(gcloud container clusters update "$CLUSTER" --location "$LOCATION" --autoscaling-profile optimize-utilization)"
        "\n";
  } else if (platform == Platform::kOpenShift) {
    commands =
        R"(oc patch scheduler/cluster --type=merge -p '{"spec": {"profile": "HighNodeUtilization"}}')"
        "\n";
  }
  for (const Object* workload : workloads)
    commands += KubectlOn(*workload, "rollout restart") + "\n";
  return {
      {"scheduler.yaml", MostAllocatedConfiguration()},
      {"apply.sh", Script("Restarts the workloads, so that the scheduler packs them.", commands)}};
}

}  // namespace plimsoll
