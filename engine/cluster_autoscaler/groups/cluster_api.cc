#include <map>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/config/flag_values.h>
#include <plimsoll/engine/cluster_autoscaler/groups/descriptions.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>
#include <plimsoll/proto/provider.pb.h>

namespace plimsoll {
namespace {

constexpr auto kMachineGroupKinds = std::to_array(
    {Kind::kMachineDeployment, Kind::kMachineSet, Kind::kMachinePool, Kind::kOpenShiftMachineSet});

// Calls `visit(key, value)` for each pair in a list such as "k=v,k=v".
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
  if (const int count = ParseInteger<int>(text("gpu-count")).value_or(0);
      count > 0 && !text("dra-driver").empty()) {
    kube::ResourceSlice::Spec& slice = *node.add_resource_slices();
    slice.set_driver(text("dra-driver"));
    kube::Device& gpus = *slice.add_devices();
    gpus.set_name("gpu");
    gpus.set_count(count);
    kube::DeviceAttribute& type = *gpus.add_attributes();
    type.set_key("type");
    type.mutable_value()->set_text("gpu");
  } else {
    offer(text("gpu-type").empty() ? "nvidia.com/gpu" : text("gpu-type"), text("gpu-count"));
  }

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

// Cluster API copies only the labels of these domains from a Machine to its node.
bool IsManagedLabel(const kube::Entry& label) {
  const std::string domain = "." + label.key().substr(0, label.key().find('/'));
  return domain == ".node-role.kubernetes.io" ||
         domain.ends_with(".node-restriction.kubernetes.io") ||
         domain.ends_with(".node.cluster.x-k8s.io");
}

// Takes the labels and taints that the machines give their nodes. OpenShift's own autoscaler knows
// all of them, and upstream's only some.
void TakeMachineTemplate(const Object& object, const AutoscalerRules& rules,
                         kube::NodeGroup::Spec& spec) {
  const kube::MachineGroup::Template& machine = object.As<kube::MachineGroup>().spec().template_();
  const bool is_openshift = object.key.kind == Kind::kOpenShiftMachineSet;
  kube::NodeGroup::Template boots;
  kube::NodeGroup::Template known;
  for (const kube::Entry& label : machine.metadata().labels()) {
    if (!is_openshift && IsManagedLabel(label)) *boots.add_labels() = label;
  }
  for (const kube::Entry& label : machine.spec().metadata().labels()) {
    SetValue(*boots.mutable_labels(), label.key(), label.value());
    if (is_openshift || (rules.reads_machine_labels && IsManagedLabel(label))) {
      *known.add_labels() = label;
    }
  }
  if (!machine.spec().taints().empty()) {
    kube::NodeGroup::Template annotated;
    *annotated.mutable_taints() = spec.template_().taints();
    *boots.mutable_taints() = machine.spec().taints();
    if (is_openshift || rules.reads_machine_taints) *known.mutable_taints() = boots.taints();
    boots = Overlaid(std::move(boots), annotated);
  }
  *spec.mutable_boots() = std::move(boots);
  if (!spec.has_template_()) return;
  known.set_kube_proxy(true);
  *spec.mutable_template_() = Overlaid(std::move(known), spec.template_());
}

// The name of the Cluster API or OpenShift object that owns the node's Machine; empty for other
// nodes.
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
                           const AutoscalerRules& rules, GroupDescriptions& descriptions) {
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
      TakeMachineTemplate(*object, rules, spec);
      if (spec.max_size() == 0) {
        description.why_fixed = "it has no maximum size, from an annotation or a MachineAutoscaler";
      }
    }
  }
  for (const Object* object : cluster.objects.OfKind(Kind::kMachineAutoscaler)) {
    const kube::MachineAutoscaler::Spec& sizes = object->As<kube::MachineAutoscaler>().spec();
    GroupDescription& description = MachineGroup(sizes.scale_target_ref().name(), descriptions);
    if (description.source == nullptr) description.source = object;
    description.why_fixed.clear();
    description.group.mutable_spec()->set_min_size(sizes.min_replicas());
    description.group.mutable_spec()->set_max_size(sizes.max_replicas());
  }

  Dictionary& dictionary = cluster.dictionary;
  for (Node& node : cluster.nodes) {
    std::string name = MachineOwnerOf(dictionary, node);
    if (name.empty() || IsControlPlane(dictionary, node)) continue;
    // A MachineSet's name is its MachineDeployment's name plus a suffix.
    const std::string stem = name.substr(0, name.rfind('-'));
    if (deployment_of_set.contains(name)) {
      name = deployment_of_set[name];
    } else if (!descriptions.contains(name) && descriptions.contains(stem)) {
      name = stem;
    }
    LabelAsMember(dictionary, name, node);
  }
}

}  // namespace plimsoll
