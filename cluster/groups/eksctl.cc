#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/groups/descriptions.h>
#include <plimsoll/cluster/groups/spellings.h>
#include <plimsoll/proto/provider.pb.h>

namespace plimsoll {
namespace {

using EksctlGroup = kube::EksctlConfig::Group;

void TakeEksctlSizes(const EksctlGroup& source, kube::NodeGroup::Spec& spec) {
  const int desired = source.has_desired_capacity() ? source.desired_capacity() : 2;
  spec.set_min_size(source.has_min_size() ? source.min_size() : desired);
  const int least = source.has_desired_capacity() ? desired : spec.min_size();
  spec.set_max_size(source.has_max_size() ? source.max_size() : std::max(least, 1));
}

// Of several, the autoscaler plans with the first.
std::string EksctlInstanceType(const EksctlGroup& source) {
  for (const auto* types :
       {&source.instance_types(), &source.instances_distribution().instance_types()}) {
    if (!types->empty()) return types->Get(0);
  }
  if (source.has_instance_type()) return source.instance_type();
  return source.has_instance_selector() ? "" : "m5.large";
}

void TakeTemplateTags(const EksctlGroup& source, kube::NodeGroup::Spec& spec) {
  kube::NodeGroup::Template tagged;
  for (const kube::Annotation& tag : source.tags()) {
    const auto key = After("k8s.io/cluster-autoscaler/node-template/", tag.key()).value_or("");
    if (const auto label = After("label/", key)) {
      SetValue(*tagged.mutable_labels(), *label, tag.value());
    } else if (const auto taint_key = After("taint/", key)) {
      const kube::Taint taint = TaintFromText(*taint_key, tag.value());
      const bool has_effect =
          !taint.effect().empty() && std::ranges::count(kEffectNames, taint.effect()) > 0;
      if (has_effect) *tagged.add_taints() = taint;
    } else if (const auto resource = After("resources/", key)) {
      SetAmount(*tagged.mutable_capacity(), *resource, tag.value());
    } else if (const auto option = After("autoscaling-options/", key)) {
      WithinField("tags", [&] { SetGroupOption(*option, tag.value(), *spec.mutable_options()); });
    }
  }
  *spec.mutable_template_() = Overlaid(spec.template_(), tagged);
}

GroupDescription DescribeEksctlGroup(const kube::EksctlConfig& config, const EksctlGroup& source,
                                     bool is_managed) {
  if (source.name().empty()) throw InputError("name", "is missing");
  GroupDescription description{.machine = {.disk_gib = source.volume_size()}};
  if (source.max_pods_per_node() > 0) description.machine.max_pods = source.max_pods_per_node();

  description.group.mutable_metadata()->set_name(source.name());
  kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
  SetValue(*spec.mutable_node_selector(),
           is_managed ? "eks.amazonaws.com/nodegroup" : "alpha.eksctl.io/nodegroup-name",
           source.name());
  TakeEksctlSizes(source, spec);
  spec.set_instance_type(EksctlInstanceType(source));
  const kube::EksctlConfig::Distribution& mix = source.instances_distribution();
  if (source.spot() ||
      (mix.on_demand_base_capacity() == 0 && mix.on_demand_percentage_above_base_capacity() == 0)) {
    spec.set_capacity_type("spot");
  }
  *spec.mutable_zones() = source.availability_zones().empty() ? config.availability_zones()
                                                              : source.availability_zones();

  // Of an empty unmanaged group, the autoscaler knows only what the tags say.
  *spec.mutable_boots()->mutable_labels() = source.labels();
  *spec.mutable_boots()->mutable_taints() = source.taints();
  if (is_managed || source.propagate_tags()) *spec.mutable_template_() = spec.boots();
  TakeTemplateTags(source, spec);
  return description;
}

}  // namespace

void DescribeEksctlGroups(const Cluster& cluster, GroupDescriptions& descriptions) {
  for (const Object* object : cluster.objects.OfKind(Kind::kEksctlConfig)) {
    const auto& config = object->As<kube::EksctlConfig>();
    const auto describe = [&](bool is_managed) {
      return [&, is_managed](const EksctlGroup& source) {
        (descriptions[source.name()] = DescribeEksctlGroup(config, source, is_managed)).source =
            object;
      };
    };
    cluster.WithinObject(*object, [&] {
      ForEachIn("nodeGroups", config.node_groups(), describe(false));
      ForEachIn("managedNodeGroups", config.managed_node_groups(), describe(true));
    });
  }
}

}  // namespace plimsoll
