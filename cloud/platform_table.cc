#include <algorithm>
#include <array>

#include <plimsoll/cloud/listed_pools.h>
#include <plimsoll/cloud/platform_table.h>
#include <plimsoll/cloud/platforms.h>

// Follows each provider's documentation, and openshift/cluster-autoscaler-operator.
namespace plimsoll {
namespace {

PlatformTraits Eks() {
  return {
      .name = "EKS",
      .node_keys = {kEksGroupLabel, kEksctlGroupLabel, "eks.amazonaws.com/compute-type"},
      .in_kubelet_version = "-eks-",
      .gpu_label = "k8s.amazonaws.com/accelerator",
      .admission_plugins = {"ExtendedResourceToleration"},
      .takes_any_flag = true,
      .pool_label = kEksGroupLabel,
      .resize_command =
          "aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name {pool} "
          "--scaling-config minSize={min},maxSize={max}",
      .listing_command = "aws autoscaling describe-auto-scaling-groups --output json",
  };
}

PlatformTraits Gke() {
  return {
      .name = "GKE",
      .node_keys = {kGkePoolLabel},
      .in_kubelet_version = "-gke.",
      .gpu_label = "cloud.google.com/gke-accelerator",
      .admission_plugins = {"ExtendedResourceToleration", "ArmToleration"},
      .autoscaler_defaults = {{"expander", "price"},
                              {"balance-similar-node-groups", "true"},
                              {"balancing-label", std::string(kGkePoolLabel)},
                              {"skip-nodes-with-local-storage", "false"}},
      .pool_label = kGkePoolLabel,
      .resize_command =
          "gcloud container node-pools update {pool} --cluster CLUSTER --location LOCATION "
          "--enable-autoscaling --{total}min-nodes {min} --{total}max-nodes {max}",
      .listing_command =
          "gcloud container node-pools list --cluster CLUSTER --location LOCATION --format=json",
  };
}

PlatformTraits Aks() {
  return {
      .name = "AKS",
      .node_keys = {kAksPoolLabel, "kubernetes.azure.com/cluster"},
      .gpu_label = "kubernetes.azure.com/accelerator",
      .admission_plugins = {"ExtendedResourceToleration", "PodNodeSelector",
                            "PodTolerationRestriction"},
      .autoscaler_defaults = {{"expander", "random"},
                              {"scale-down-delay-after-delete", "10s"},
                              {"skip-nodes-with-local-storage", "false"}},
      .open_flags = {{"balance-similar-node-groups"},
                     {"expander"},
                     {"ignore-daemonsets-utilization"},
                     {"max-empty-bulk-delete"},
                     {"max-graceful-termination-sec"},
                     {"max-node-provision-time"},
                     {"max-total-unready-percentage"},
                     {"new-pod-scale-up-delay"},
                     {"ok-total-unready-count"},
                     {"scale-down-delay-after-add"},
                     {"scale-down-delay-after-delete"},
                     {"scale-down-unneeded-time"},
                     {"scale-down-unready-time"},
                     {"scale-down-utilization-threshold"},
                     {"scan-interval"},
                     {"skip-nodes-with-local-storage"},
                     {"skip-nodes-with-system-pods"}},
      .flag_command =
          "az aks update --resource-group RESOURCE_GROUP --name CLUSTER "
          "--cluster-autoscaler-profile {}",
      .pool_label = kAksPoolLabel,
      .resize_command =
          "az aks nodepool update --resource-group RESOURCE_GROUP --cluster-name CLUSTER --name "
          "{pool} --update-cluster-autoscaler --min-count {min} --max-count {max}",
      .listing_command =
          "az aks nodepool list --resource-group RESOURCE_GROUP --cluster-name CLUSTER --output "
          "json",
  };
}

PlatformTraits OpenShift() {
  return {
      .name = "OpenShift",
      .node_keys = {"node.openshift.io/os_id", "machine.openshift.io/machine"},
      .gpu_label = "cluster-api/accelerator",
      .admission_plugins = {"PodNodeSelector", "PodTolerationRestriction",
                            "OriginPodNodeEnvironment"},
      .open_flags = {{"cores-total", "resourceLimits.cores: {{min: {min}, max: {max}}}"},
                     {"ignore-daemonsets-utilization", "ignoreDaemonsetsUtilization: {value}"},
                     {"max-nodes-total", "resourceLimits.maxNodesTotal: {value}"},
                     {"memory-total", "resourceLimits.memory: {{min: {min}, max: {max}}}"},
                     {"scale-down-utilization-threshold",
                      R"(scaleDown.utilizationThreshold: "{value}")"},
                     {"skip-nodes-with-local-storage", "skipNodesWithLocalStorage: {value}"}},
      .flag_command = "# ClusterAutoscaler default: spec.{}",
      .pool_label = kOwnGroupLabel,
      .resize_command = "# MachineAutoscaler of {pool}: minReplicas: {min}, maxReplicas: {max}",
      .listing_command = "oc get machinesets.machine.openshift.io -n openshift-machine-api -o json",
  };
}

bool HasNodeOf(const Cluster& cluster, const PlatformTraits& traits) {
  const Dictionary& dictionary = cluster.dictionary;
  std::vector<Symbol> keys;
  for (const std::string_view text : traits.node_keys) {
    if (const Symbol key = dictionary.Find(text)) keys.push_back(key);
  }
  return std::ranges::any_of(cluster.nodes, [&](const Node& node) {
    const auto has = [&](Symbol key) {
      return dictionary[node.labels].Get(key) || dictionary[node.annotations].Get(key);
    };
    return std::ranges::any_of(keys, has) ||
           (!traits.in_kubelet_version.empty() &&
            dictionary[node.kubelet_version].find(traits.in_kubelet_version) !=
                std::string_view::npos);
  });
}

}  // namespace

const PlatformTraits& TraitsOf(Platform platform) {
  // In the order of the enum.
  static const std::array kTable = {PlatformTraits{.takes_any_flag = true}, Eks(), Gke(), Aks(),
                                    OpenShift()};
  return kTable.at(static_cast<std::size_t>(platform));
}

Platform PlatformOf(const Cluster& cluster) {
  using enum Platform;
  // OpenShift comes first, because it runs on each of the clouds.
  for (const Platform platform : {kOpenShift, kEks, kGke, kAks}) {
    if (HasNodeOf(cluster, TraitsOf(platform))) return platform;
  }
  if (!cluster.objects.OfKind(Kind::kOpenShiftMachineSet).empty()) return kOpenShift;
  if (!cluster.objects.OfKind(Kind::kEksctlConfig).empty()) return kEks;
  // A listing decides the platform only if the input has no nodes, because it may be of another
  // cluster.
  const std::vector<const Object*> pools = cluster.objects.OfKind(Kind::kListedPool);
  if (pools.empty() || !cluster.nodes.empty()) return kNone;
  return cluster.WithinObject(*pools.front(),
                              [&] { return PlatformOf(SourceOf(ListedPoolOf(*pools.front()))); });
}

}  // namespace plimsoll
