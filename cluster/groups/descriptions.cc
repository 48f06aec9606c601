#include <plimsoll/base/text.h>
#include <plimsoll/cluster/catalog.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/groups/descriptions.h>
#include <plimsoll/cluster/groups/spellings.h>

namespace plimsoll {

void DescribeDeclaredGroups(const Cluster& cluster, GroupDescriptions& descriptions) {
  for (const Object* object : cluster.objects.OfKind(Kind::kNodeGroup)) {
    const auto& declared = object->As<kube::NodeGroup>();
    const kube::NodeGroup::Spec& given = declared.spec();
    GroupDescription& description = descriptions[declared.metadata().name()];
    kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
    // Merging would append to these.
    if (!given.node_selector().empty()) spec.clear_node_selector();
    if (!given.zones().empty()) spec.clear_zones();
    if (given.has_template_()) spec.clear_template_();
    if (given.has_boots()) spec.clear_boots();
    description.group.MergeFrom(declared);
    description.source = object;
    description.declares_min = given.has_min_size();
    description.declares_max = given.has_max_size();
  }
}

void CompleteFromCatalog(const Cluster& cluster, bool has_members, GroupDescription& description) {
  kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
  const InstanceType* type =
      cluster.catalog ? cluster.catalog->Find(spec.instance_type()) : nullptr;
  const bool has_size = FindValue(spec.template_().capacity(), "cpu") != nullptr ||
                        FindValue(spec.template_().allocatable(), "cpu") != nullptr;
  if (type == nullptr || has_size) return;

  MachineOptions& machine = description.machine;
  machine.spot = Lowercase(spec.capacity_type()) == "spot";
  machine.kubernetes_minor = KubernetesMinorOf(cluster);

  kube::NodeGroup::Template believed = BelievedTemplate(*type, machine);
  for (const kube::Entry& label : spec.node_selector()) {
    SetValue(*believed.mutable_labels(), label.key(), label.value());
  }
  if (!spec.zones().empty()) {
    for (const std::string_view key :
         {cluster.dictionary[symbols::kZone], VolumeZoneLabelOf(type->platform())}) {
      if (!key.empty()) SetValue(*believed.mutable_labels(), key, spec.zones(0));
    }
  }
  *spec.mutable_template_() = Overlaid(std::move(believed), spec.template_());
  if (has_members) return;

  kube::NodeGroup::Template booted = BootedTemplate(*type, machine);
  booted.clear_labels();
  if (spec.boots().taints().empty()) booted.clear_taints();
  *spec.mutable_boots() = Overlaid(std::move(booted), spec.boots());
}

}  // namespace plimsoll
