#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/groups/descriptions.h>
#include <plimsoll/cluster/groups/spellings.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/config/flag_values.h>
#include <plimsoll/proto/provider.pb.h>

#include "plimsoll/cluster/providers.h"

namespace plimsoll {
namespace {

constexpr auto kMachineGroupKinds = std::to_array(
    {Kind::kMachineDeployment, Kind::kMachineSet, Kind::kMachinePool, Kind::kOpenShiftMachineSet});

// "k=v,k=v".
void ForEachPair(std::string_view list, auto visit) {
  for (const std::string_view pair : Split(list, ",")) {
    const std::size_t end = std::min(pair.find_first_of("=:"), pair.size());
    visit(Trim(pair.substr(0, end)), Trim(pair.substr(std::min(end + 1, pair.size()))));
  }
}

kube::NodeGroup::Template AnnotatedTemplate(const kube::ObjectMeta& metadata) {
  const auto text = [&](std::string_view name) {
    const std::string* value = FindValue(
        metadata.annotations(), fmt::format("capacity.cluster-autoscaler.kubernetes.io/{}", name));
    return value != nullptr ? *value : "";
  };
  kube::NodeGroup::Template node;
  const auto offer = [&](std::string_view resource, const std::string& quantity) {
    if (!quantity.empty()) SetAmount(*node.mutable_capacity(), resource, quantity);
  };
  offer("pods", "110");
  for (const auto& [key, resource, unit] : {std::tuple("machine.openshift.io/vCPU", "cpu", ""),
                                            {"machine.openshift.io/memoryMb", "memory", "Mi"},
                                            {"machine.openshift.io/GPU", "nvidia.com/gpu", ""}}) {
    if (const std::string* value = FindValue(metadata.annotations(), key)) {
      offer(resource, *value + unit);
    }
  }
  offer("cpu", text("cpu"));
  offer("memory", text("memory"));
  offer("ephemeral-storage", text("ephemeral-disk"));
  offer("pods", text("maxPods"));
  offer(text("gpu-type").empty() ? "nvidia.com/gpu" : text("gpu-type"), text("gpu-count"));

  SetValue(*node.mutable_labels(), "kubernetes.io/arch", "amd64");
  SetValue(*node.mutable_labels(), "kubernetes.io/os", "linux");
  ForEachPair(text("labels"), [&](std::string_view key, std::string_view value) {
    SetValue(*node.mutable_labels(), key, value);
  });
  ForEachPair(text("taints"), [&](std::string_view key, std::string_view value) {
    *node.add_taints() = TaintFromText(key, value);
  });
  return node;
}

GroupDescription& MachineGroup(const std::string& name, GroupDescriptions& descriptions) {
  GroupDescription& description = descriptions[name];
  description.group.mutable_metadata()->set_name(name);
  SetValue(*description.group.mutable_spec()->mutable_node_selector(), kOwnGroupLabel, name);
  return description;
}

void TakeAnnotations(const kube::ObjectMeta& metadata, kube::NodeGroup::Spec& spec) {
  for (const kube::Annotation& annotation : metadata.annotations()) {
    const std::string_view key =
        std::string_view(annotation.key()).substr(annotation.key().find('/') + 1);
    const auto count = [&] {
      int value = 0;
      WithinField(annotation.key(), [&] { ReadFlagValue(annotation.value(), value); });
      return value;
    };
    if (key == "cluster-api-autoscaler-node-group-min-size") spec.set_min_size(count());
    if (key == "cluster-api-autoscaler-node-group-max-size") spec.set_max_size(count());
    if (const auto option = After("autoscaling-options-", key)) {
      SetGroupOption(*option, annotation.value(), *spec.mutable_options());
    }
  }
  kube::NodeGroup::Template node = AnnotatedTemplate(metadata);
  if (FindValue(node.capacity(), "cpu") != nullptr) *spec.mutable_template_() = std::move(node);
}

// The name of what made the node's machine; empty if it is not of these platforms.
std::string MachineOwnerOf(const Dictionary& dictionary, const Node& node) {
  const auto annotation = [&](std::string_view key) {
    return dictionary[dictionary[node.annotations].Get(dictionary.Find(key))];
  };
  if (const auto machine = annotation("machine.openshift.io/machine"); !machine.empty()) {
    const std::string_view name = machine.substr(machine.find('/') + 1);
    return std::string(name.substr(0, name.rfind('-')));
  }
  return annotation("cluster.x-k8s.io/owner-kind").starts_with("Machine")
             ? std::string(annotation("cluster.x-k8s.io/owner-name"))
             : "";
}

}  // namespace

void DescribeMachineGroups(Cluster& cluster, std::span<const GroupStatus> reported,
                           GroupDescriptions& descriptions) {
  for (const GroupStatus& status : reported) {
    const std::vector<std::string_view> parts = Split(status.name, "/");
    if (parts.size() != 3 || !parts[0].starts_with("Machine")) continue;
    MachineGroup(std::string(parts[2]), descriptions)
        .group.mutable_spec()
        ->set_provider_name(status.name);
  }

  std::map<std::string, std::string> deployment_of_set;
  for (const Kind kind : kMachineGroupKinds) {
    for (const Object* object : cluster.objects.OfKind(kind)) {
      const kube::ObjectMeta& metadata = *object->metadata;
      const auto& owners = metadata.owner_references();
      if (!owners.empty() && owners[0].kind() == "MachineDeployment") {
        deployment_of_set[metadata.name()] = owners[0].name();
        continue;
      }
      GroupDescription& description = MachineGroup(metadata.name(), descriptions);
      description.source = object;
      kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
      spec.set_provider_name(cluster.NameOf(object->key));
      cluster.WithinObject(*object, [&] {
        WithinField("metadata.annotations", [&] { TakeAnnotations(metadata, spec); });
      });
    }
  }
  for (const Object* object : cluster.objects.OfKind(Kind::kMachineAutoscaler)) {
    const kube::MachineAutoscaler::Spec& sizes = object->As<kube::MachineAutoscaler>().spec();
    GroupDescription& description = MachineGroup(sizes.scale_target_ref().name(), descriptions);
    if (description.source == nullptr) description.source = object;
    description.group.mutable_spec()->set_min_size(sizes.min_replicas());
    description.group.mutable_spec()->set_max_size(sizes.max_replicas());
  }

  Dictionary& dictionary = cluster.dictionary;
  for (Node& node : cluster.nodes) {
    std::string name = MachineOwnerOf(dictionary, node);
    if (name.empty() || IsControlPlane(dictionary, node)) continue;
    // A MachineDeployment names its sets after itself.
    const std::string stem = name.substr(0, name.rfind('-'));
    if (deployment_of_set.contains(name)) {
      name = deployment_of_set[name];
    } else if (!descriptions.contains(name) && descriptions.contains(stem)) {
      name = stem;
    }
    LabelSet labels = dictionary[node.labels];
    if (labels.Get(dictionary.Find(kOwnGroupLabel))) continue;
    labels.Set(dictionary.Intern(kOwnGroupLabel), dictionary.Intern(name));
    node.labels = dictionary.Intern(std::move(labels));
  }
}

}  // namespace plimsoll
