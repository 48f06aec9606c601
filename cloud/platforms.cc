#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/cloud/platforms.h>

namespace plimsoll {
namespace {

struct Marker {
  std::string_view key;
  std::string_view value;  // "*" matches any value.
};

bool HasAny(const Dictionary& dictionary, const Node& node, std::span<const Marker> markers) {
  return std::ranges::any_of(markers, [&](const Marker& marker) {
    const Symbol value = dictionary[node.labels].Get(dictionary.Find(marker.key));
    return value && (marker.value == "*" || dictionary[value] == marker.value);
  });
}

}  // namespace

std::span<const GroupLabel> GroupLabels() {
  static constexpr auto kLabels = std::to_array<GroupLabel>({
      {kOwnGroupLabel},
      {kEksGroupLabel, "eks-", "-",
       "eks-{}-([^-]+|[0-9a-f]{{8}}(-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}})"},
      {kEksctlGroupLabel, "-nodegroup-", "-NodeGroup-", ".*-nodegroup-{}-NodeGroup-.*"},
      {kGkePoolLabel, "-", "-", ".*-{}-[^-]+-grp", true},
      // A Windows scale set's name is short, because it starts the names of its machines.
      {kAksPoolLabel, "aks-", "-", "aks(-{0}-.*|{0})"},
      {"agentpool", "aks-", "-", "aks(-{0}-.*|{0})"},
      {kKopsGroupLabel, "", ".", R"({}\..*)"},
      {"doks.digitalocean.com/node-pool"},
      {"hcloud/node-group"},
  });
  return kLabels;
}

bool CouldBeNameOf(std::string_view key, std::string_view pool, std::string_view name) {
  const auto label = std::ranges::find(GroupLabels(), key, &GroupLabel::key);
  if (label == GroupLabels().end() || label->name_pattern.empty() ||
      name.find(pool) == std::string_view::npos) {
    return false;
  }
  return RE2::FullMatch(std::string(name), fmt::format(fmt::runtime(label->name_pattern),
                                                       RE2::QuoteMeta(std::string(pool))));
}

std::string PoolNameOf(const Dictionary& dictionary, const NodeGroup& group) {
  const Symbol pool = group.member_labels.Get(dictionary.Find(kGkePoolLabel));
  return pool && group.member_labels.Get(symbols::kZone) ? std::string(dictionary[pool])
                                                         : group.name;
}

std::vector<NodeGroupId> GroupsOfPool(const Cluster& cluster, NodeGroupId id) {
  const std::string pool = PoolNameOf(cluster.dictionary, cluster.groups[id]);
  std::vector<NodeGroupId> groups;
  for (const NodeGroupId other : cluster.groups.ids()) {
    if (PoolNameOf(cluster.dictionary, cluster.groups[other]) == pool) groups.push_back(other);
  }
  return groups;
}

int PoolSizeOf(const Cluster& cluster, NodeGroupId id) {
  int size = 0;
  for (const NodeGroupId group : GroupsOfPool(cluster, id)) size += cluster.groups[group].size;
  return size;
}

std::string RegionOfZone(std::string_view zone) {
  std::string region;
  for (const char* form : {R"((.*-\d+)[a-z])", R"((.*\d)-[a-z])", R"(([a-z0-9]+)-\d)"}) {
    if (RE2::FullMatch(std::string(zone), form, &region)) break;
  }
  return region;
}

std::string GroupNameEnding(const Dictionary& dictionary, const Node& member) {
  const std::string_view name = dictionary[member.name];
  if (const std::size_t at = name.rfind("-vmss"); at != std::string_view::npos) {
    return std::string(name.substr(0, at)) + "-vmss";
  }
  if (name.starts_with("gke-") || name.starts_with("gk3-")) {
    return std::string(name.substr(0, name.rfind('-'))) + "-grp";
  }
  const Symbol pool_id = dictionary.Find("doks.digitalocean.com/node-pool-id");
  return std::string(dictionary[dictionary[member.labels].Get(pool_id)]);
}

std::span<const CapacityLabel> CapacityLabels() {
  static const auto kLabels = std::to_array<CapacityLabel>({
      {"node.kubernetes.io/capacity", "on-demand", "spot"},
      {"eks.amazonaws.com/capacityType", "ON_DEMAND", "SPOT"},
      {"karpenter.sh/capacity-type", "on-demand", "spot"},
      {"cloud.google.com/gke-provisioning", "standard", "spot"},
      {"cloud.google.com/gke-spot", "", "true"},
      {"kubernetes.azure.com/scalesetpriority", "", "spot"},
  });
  return kLabels;
}

bool IsSpot(const Dictionary& dictionary, const Node& node) {
  static constexpr auto kMarkers = std::to_array<Marker>({
      {"eks.amazonaws.com/capacityType", "SPOT"},
      {"karpenter.sh/capacity-type", "spot"},
      {"node-lifecycle", "spot"},
      {"lifecycle", "spot"},
      {"lifecycle", "Ec2Spot"},
      {"cloud.google.com/gke-spot", "true"},
      {kGkePreemptibleLabel, "true"},
      {"cloud.google.com/gke-provisioning", "spot"},
      {"cloud.google.com/gke-provisioning", "preemptible"},
      {"kubernetes.azure.com/scalesetpriority", "spot"},
      {"node-role.kubernetes.io/spot-worker", "true"},
      {"node.kubernetes.io/capacity", "spot"},
      {"cluster.x-k8s.io/interruptible", "*"},
      {"machine.openshift.io/interruptible-instance", "*"},
  });
  return HasAny(dictionary, node, kMarkers);
}

bool IsSpot(const Cluster& cluster, const Node& node) {
  return (node.group && cluster.groups[node.group].spot) || IsSpot(cluster.dictionary, node);
}

bool IsControlPlane(const Dictionary& dictionary, const Node& node) {
  return HasAny(
      dictionary, node,
      {{{"node-role.kubernetes.io/control-plane", "*"}, {"node-role.kubernetes.io/master", "*"}}});
}

bool IsVirtual(const Dictionary& dictionary, const Node& node) {
  return HasAny(dictionary, node, {{{"type", "virtual-kubelet"}}});
}

bool IsProvisionedElsewhere(const Dictionary& dictionary, const Node& node) {
  static constexpr auto kMarkers = std::to_array<Marker>({
      {"karpenter.sh/nodepool", "*"},
      {"karpenter.sh/provisioner-name", "*"},
      {"eks.amazonaws.com/compute-type", "fargate"},
      {"eks.amazonaws.com/compute-type", "auto"},
      {"eks.amazonaws.com/compute-type", "hybrid"},
  });
  return IsVirtual(dictionary, node) || HasAny(dictionary, node, kMarkers);
}

std::span<const Symbol> GpuLabels() {
  static constexpr std::array kKeys = {
      symbols::Of("k8s.amazonaws.com/accelerator"),
      symbols::Of("cloud.google.com/gke-accelerator"),
      symbols::Of("kubernetes.azure.com/accelerator"),
      symbols::Of("cluster-api/accelerator"),
      symbols::Of("cloud.digitalocean.com/gpu-node"),
  };
  return kKeys;
}

bool HasGpusThroughClaims(const Dictionary& dictionary, LabelSetId labels) {
  return dictionary[labels].Get(dictionary.Find("cloud.google.com/gke-gpu-dra-driver")) ==
         symbols::Of("true");
}

Symbol GpuTypeOf(const Dictionary& dictionary, LabelSetId labels) {
  for (const Symbol key : GpuLabels()) {
    if (const Symbol type = dictionary[labels].Get(key)) return type;
  }
  return {};
}

std::vector<std::string_view> LabelsIgnoredInBalancing(std::string_view cloud_provider) {
  std::vector<std::string_view> keys = {
      "topology.kubernetes.io/zone",
      "topology.kubernetes.io/region",
      "failure-domain.beta.kubernetes.io/zone",
      "failure-domain.beta.kubernetes.io/region",
      "beta.kubernetes.io/fluentd-ds-ready",
      "kops.k8s.io/instancegroup",
      kOwnGroupLabel,
  };
  if (cloud_provider == "aws") {
    keys.insert(keys.end(),
                {"alpha.eksctl.io/instance-id", "alpha.eksctl.io/nodegroup-name",
                 "eks.amazonaws.com/nodegroup", "k8s.amazonaws.com/eniConfig", "lifecycle",
                 "topology.ebs.csi.aws.com/zone", "topology.k8s.aws/zone-id"});
  } else if (cloud_provider == "gce") {
    keys.emplace_back("topology.gke.io/zone");
  } else if (cloud_provider == "azure") {
    keys.insert(keys.end(),
                {"agentpool", "kubernetes.azure.com/agentpool", "topology.disk.csi.azure.com/zone",
                 "aksEngineVersion", "creationSource", "poolName", "resourceNameSuffix",
                 "kubernetes.azure.com/consolidated-additional-properties",
                 "kubernetes.azure.com/node-image-version"});
  }
  return keys;
}

}  // namespace plimsoll
