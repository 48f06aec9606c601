#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/readable_amounts.h>

namespace plimsoll {
namespace {

void ExportLabels(const Dictionary& dictionary, const LabelSet& labels, auto& entries) {
  for (const Label& label : labels)
    SetValue(entries, dictionary[label.key], dictionary[label.value]);
}

void ExportAmounts(const Dictionary& dictionary, AmountsId amounts, Repeated<kube::Amount>& out) {
  for (const auto& [resource, value] : dictionary[amounts]) {
    kube::Amount& amount = *out.Add();
    amount.set_key(std::string(dictionary[resource]));
    amount.mutable_value()->set_text(QuantityOf({resource, value}).ToString());
  }
}

void ExportTaints(const Dictionary& dictionary, TaintsId taints, Repeated<kube::Taint>& all) {
  for (const Taint& taint : dictionary[taints]) {
    kube::Taint& out = *all.Add();
    out.set_key(std::string(dictionary[taint.key]));
    if (taint.value != symbols::kEmpty) out.set_value(std::string(dictionary[taint.value]));
    out.set_effect(std::string(kEffectNames.at(static_cast<std::size_t>(taint.effect))));
  }
}

void ExportLastMember(const Dictionary& dictionary, const NodeGroup& group,
                      kube::NodeGroup::Status& status) {
  if (!group.last_member) return;
  *status.mutable_last_member() = ExportTemplate(dictionary, *group.last_member);
  for (const CohortId cohort : group.last_member_pods) {
    kube::Pod& pod = *status.add_last_member_pods();
    *pod.mutable_metadata() = Unpack(dictionary, dictionary[cohort].key.metadata);
    *pod.mutable_spec() = Unpack(dictionary, dictionary[cohort].key.spec);
  }
}

void ExportNodeSpec(const Dictionary& dictionary, const Node& node, kube::Node::Spec& spec) {
  if (node.unschedulable) spec.set_unschedulable(true);
  if (node.provider_id) spec.set_provider_id(std::string(dictionary[node.provider_id]));
  ExportTaints(dictionary, node.taints, *spec.mutable_taints());
}

void ExportNodeStatus(const Dictionary& dictionary, const Node& node, kube::Node::Status& status) {
  ExportAmounts(dictionary, node.capacity, *status.mutable_capacity());
  ExportAmounts(dictionary, node.allocatable, *status.mutable_allocatable());
  for (const NodeCondition& condition : dictionary[node.conditions]) {
    kube::Condition& out = *status.add_conditions();
    out.set_type(std::string(dictionary[condition.type]));
    out.set_status(std::string(dictionary[condition.status]));
    if (condition.since != kNoTime)
      *out.mutable_last_transition_time() = TimestampOf(condition.since);
  }
  for (const Image& image : dictionary[node.images]) {
    kube::Node::Image& out = *status.add_images();
    out.add_names(std::string(dictionary[image.name]));
    out.set_size_bytes(image.bytes);
  }
  if (node.kubelet_version) {
    status.mutable_node_info()->set_kubelet_version(std::string(dictionary[node.kubelet_version]));
  }
}

}  // namespace

void PinToNode(kube::PodSpec& spec, std::string_view node_name) {
  kube::NodeSelector& required =
      *spec.mutable_affinity()->mutable_node_affinity()->mutable_required();
  required.Clear();
  AddNodeNameTerm(required, node_name);
}

void AddNodeNameTerm(kube::NodeSelector& selector, std::string_view node_name) {
  kube::Requirement& field = *selector.add_node_selector_terms()->add_match_fields();
  field.set_key("metadata.name");
  field.set_operator_("In");
  field.add_values(std::string(node_name));
}

kube::Pod ExportPod(const Dictionary& dictionary, const Pod& pod, Symbol node_name) {
  const CohortKey& parts = dictionary[pod.cohort].key;
  kube::Pod out;
  kube::ObjectMeta& metadata = *out.mutable_metadata() = Unpack(dictionary, parts.metadata);
  metadata.set_name(pod.Name());
  if (!pod.uid.empty()) metadata.set_uid(std::string(pod.uid));
  if (pod.created != kNoTime) *metadata.mutable_creation_timestamp() = TimestampOf(pod.created);
  if (pod.IsTerminating()) *metadata.mutable_deletion_timestamp() = TimestampOf(pod.deleted);

  kube::PodSpec& spec = *out.mutable_spec() = Unpack(dictionary, parts.spec);
  if (node_name) spec.set_node_name(std::string(dictionary[node_name]));
  if (pod.pinned_node) PinToNode(spec, dictionary[pod.pinned_node]);

  kube::PodStatus& status = *out.mutable_status() = Unpack(dictionary, pod.status);
  if (pod.started != kNoTime) *status.mutable_start_time() = TimestampOf(pod.started);
  return out;
}

kube::Node ExportNode(const Dictionary& dictionary, const Node& node) {
  kube::Node out;
  kube::ObjectMeta& metadata = *out.mutable_metadata();
  metadata.set_name(std::string(dictionary[node.name]));
  if (node.created != kNoTime) *metadata.mutable_creation_timestamp() = TimestampOf(node.created);
  if (node.deleted != kNoTime) *metadata.mutable_deletion_timestamp() = TimestampOf(node.deleted);
  LabelSet labels = dictionary[node.labels];
  if (node.hostname) labels.Set(symbols::kHostname, node.hostname);
  ExportLabels(dictionary, labels, *metadata.mutable_labels());
  ExportLabels(dictionary, dictionary[node.annotations], *metadata.mutable_annotations());
  ExportNodeSpec(dictionary, node, *out.mutable_spec());
  ExportNodeStatus(dictionary, node, *out.mutable_status());
  return out;
}

kube::CSINode ExportCsiNode(const Dictionary& dictionary, const Node& node) {
  kube::CSINode out;
  out.mutable_metadata()->set_name(std::string(dictionary[node.name]));
  for (const Driver& driver : dictionary[node.drivers]) {
    kube::CSINode::Driver& each = *out.mutable_spec()->add_drivers();
    each.set_name(std::string(dictionary[driver.name]));
    if (driver.volume_limit) each.mutable_allocatable()->set_count(*driver.volume_limit);
    for (const Symbol key : driver.topology_keys)
      each.add_topology_keys(std::string(dictionary[key]));
  }
  return out;
}

kube::NodeGroup::Template ExportTemplate(const Dictionary& dictionary, const Node& node) {
  kube::NodeGroup::Template out;
  ExportLabels(dictionary, dictionary[node.labels], *out.mutable_labels());
  ExportTaints(dictionary, node.taints, *out.mutable_taints());
  const kube::NodeSlices slices = ExportSlices(dictionary, {.slices = node.slices});
  for (const kube::ResourceSlice& slice : slices.items()) *out.add_resource_slices() = slice.spec();
  ExportAmounts(dictionary, node.capacity, *out.mutable_capacity());
  ExportAmounts(dictionary, node.allocatable, *out.mutable_allocatable());
  return out;
}

kube::NodeGroup ExportNodeGroup(const Cluster& cluster, NodeGroupId id) {
  const Dictionary& dictionary = cluster.dictionary;
  const NodeGroup& group = cluster.groups[id];
  kube::NodeGroup out = group.description ? *group.description : kube::NodeGroup();
  out.mutable_metadata()->set_name(group.name);
  kube::NodeGroup::Spec& spec = *out.mutable_spec();
  ExportLabels(dictionary, group.member_labels, *spec.mutable_node_selector());
  if (!group.provider_name.empty()) spec.set_provider_name(group.provider_name);
  // Leave out assumed bounds, which would read as real ones when the file is loaded again.
  if (!group.max_is_assumed) {
    spec.set_min_size(group.min_size);
    spec.set_max_size(group.max_size);
  }
  if (group.totals) {
    spec.mutable_totals()->set_min_size(group.totals->min_size);
    spec.mutable_totals()->set_max_size(group.totals->max_size);
  }
  spec.clear_zones();
  for (const Symbol zone : group.zones) spec.add_zones(std::string(dictionary[zone]));
  out.clear_status();
  out.mutable_status()->set_target_size(group.size);
  ExportLastMember(dictionary, group, *out.mutable_status());
  return out;
}

}  // namespace plimsoll
