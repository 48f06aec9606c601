#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/cluster/compile/storage.h>

namespace plimsoll {
namespace {

constexpr std::string_view kEbsDriver = "ebs.csi.aws.com";
constexpr std::string_view kGceDriver = "pd.csi.storage.gke.io";
constexpr std::string_view kAzureDiskDriver = "disk.csi.azure.com";

AccessModes CompileAccessModes(const Repeated<std::string>& names) {
  AccessModes modes = 0;
  ForEachIn("spec.accessModes", names, [&](const std::string& name) {
    modes |= 1U << OneOf("", name,
                         {"ReadWriteOncePod", "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"});
  });
  return modes;
}

Quantity StorageIn(const Repeated<kube::Amount>& amounts) {
  const kube::Quantity* storage = FindValue(amounts, "storage");
  return storage != nullptr ? Quantity::Parse(storage->text()) : Quantity();
}

// `object` is a claim or a volume. The old annotation still wins over the field.
Symbol StorageClassOf(const auto& object, Dictionary& dictionary) {
  const std::string* annotated =
      FindValue(object.metadata().annotations(), "volume.beta.kubernetes.io/storage-class");
  return dictionary.Intern(annotated != nullptr ? *annotated : object.spec().storage_class_name());
}

std::string_view DriverOf(const kube::PersistentVolume::Spec& spec) {
  if (spec.has_aws_elastic_block_store()) return kEbsDriver;
  if (spec.has_gce_persistent_disk()) return kGceDriver;
  if (spec.has_azure_disk()) return kAzureDiskDriver;
  return spec.csi().driver();
}

std::string_view DriverOf(std::string_view provisioner) {
  if (provisioner == "kubernetes.io/aws-ebs") return kEbsDriver;
  if (provisioner == "kubernetes.io/gce-pd") return kGceDriver;
  if (provisioner == "kubernetes.io/azure-disk") return kAzureDiskDriver;
  return provisioner;
}

}  // namespace

Claim CompileClaim(const kube::PersistentVolumeClaim& source, Dictionary& dictionary) {
  const kube::PersistentVolumeClaim::Spec& spec = source.spec();
  const auto& annotations = source.metadata().annotations();
  const std::string* selected_node = FindValue(annotations, kSelectedNodeAnnotation);
  return {
      .size = StorageIn(spec.resources().requests()),
      .storage_class = StorageClassOf(source, dictionary),
      .volume_mode = dictionary.Intern(spec.volume_mode()),
      .volume_name = dictionary.InternIfAny(spec.volume_name()),
      .selected_node = selected_node != nullptr ? dictionary.Intern(*selected_node) : Symbol(),
      .selector = dictionary.Intern(WithinField(
          "spec.selector", [&] { return CompileSelector(true, spec.selector(), dictionary); })),
      .access_modes = CompileAccessModes(spec.access_modes()),
      .bound = !spec.volume_name().empty() &&
               FindValue(annotations, kBindCompletedAnnotation) != nullptr,
      .lost = source.status().phase() == "Lost",
      .terminating = source.metadata().has_deletion_timestamp(),
  };
}

Volume CompileVolume(const kube::PersistentVolume& source, Dictionary& dictionary) {
  const kube::PersistentVolume::Spec& spec = source.spec();
  NodeSelection affinity{.has_terms = spec.node_affinity().has_required()};
  affinity.terms = WithinField("spec.nodeAffinity.required", [&] {
    return CompileNodeTerms(spec.node_affinity().required(), dictionary);
  });
  return {
      .capacity = StorageIn(spec.capacity()),
      .storage_class = StorageClassOf(source, dictionary),
      .volume_mode = dictionary.Intern(spec.volume_mode()),
      .driver = dictionary.InternIfAny(DriverOf(spec)),
      .handle =
          dictionary.Intern(spec.has_csi() ? spec.csi().volume_handle() : source.metadata().name()),
      .claim_namespace = dictionary.InternIfAny(spec.claim_ref().namespace_()),
      .claim_name = dictionary.InternIfAny(spec.claim_ref().name()),
      .labels = dictionary.Intern(CompileLabels(source.metadata().labels(), dictionary)),
      .affinity = dictionary.Intern(std::move(affinity)),
      .access_modes = CompileAccessModes(spec.access_modes()),
      .available = source.status().phase() == "Available",
      .released = source.status().phase() == "Released" || source.status().phase() == "Failed",
      .terminating = source.metadata().has_deletion_timestamp(),
  };
}

StorageClass CompileStorageClass(const kube::StorageClass& source, Dictionary& dictionary) {
  NodeSelection topologies{.has_terms = !source.allowed_topologies().empty()};
  for (const kube::StorageClass::Topology& topology : source.allowed_topologies()) {
    Selector& term = topologies.terms.emplace_back();
    term.matches_nothing = topology.match_label_expressions().empty();
    for (const kube::Requirement& expression : topology.match_label_expressions()) {
      Requirement requirement{dictionary.Intern(expression.key())};
      for (const std::string& value : expression.values()) {
        requirement.values.push_back(dictionary.Intern(value));
      }
      term.Require(std::move(requirement));
    }
  }
  const bool provisions = source.provisioner() != "kubernetes.io/no-provisioner";
  return {
      .driver = provisions ? dictionary.InternIfAny(DriverOf(source.provisioner())) : Symbol(),
      .topologies = dictionary.Intern(std::move(topologies)),
      .waits_for_consumer = OneOf("volumeBindingMode", source.volume_binding_mode(),
                                  {"WaitForFirstConsumer", "Immediate", ""}) == 0,
  };
}

StorageCapacity CompileStorageCapacity(const kube::CSIStorageCapacity& source,
                                       Dictionary& dictionary) {
  const kube::Quantity& largest =
      source.has_maximum_volume_size() ? source.maximum_volume_size() : source.capacity();
  return {
      .largest_volume = largest.has_text() ? Quantity::Parse(largest.text()) : Quantity(),
      .storage_class = dictionary.Intern(source.storage_class_name()),
      .nodes = dictionary.Intern(WithinField(
          "nodeTopology",
          [&] {
            return CompileSelector(source.has_node_topology(), source.node_topology(), dictionary);
          })),
  };
}

}  // namespace plimsoll
