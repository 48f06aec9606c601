#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/cloud/listed_pools.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/engine/cluster_autoscaler/groups/descriptions.h>
#include <plimsoll/engine/cluster_autoscaler/groups/spellings.h>

namespace plimsoll {
namespace {

void TakeListedMachine(const kube::ListedPool& pool, GroupDescription& description) {
  kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
  if (!pool.instance_types().empty()) {
    spec.set_instance_type(pool.instance_types(0));
    description.may_launch_other_types = pool.instance_types_size() > 1;
  } else if (spec.instance_type().empty() && !pool.running_type().empty()) {
    spec.set_instance_type(pool.running_type());
    description.may_launch_other_types = true;
  }
  // With a type, even an unknown one, labels and taints need no size to go with them.
  if (!spec.has_instance_type()) spec.set_instance_type("");
  if (pool.spot()) spec.set_capacity_type("spot");
  if (!pool.region().empty()) description.region = pool.region();
  description.lacks_arm_taint = pool.lacks_arm_taint();
  MachineOptions& machine = description.machine;
  machine.windows |= pool.windows();
  if (pool.max_pods() > 0) machine.max_pods = pool.max_pods();
  if (pool.disk_gib() > 0) machine.disk_gib = pool.disk_gib();

  kube::NodeGroup::Template listed;
  *listed.mutable_labels() = pool.labels();
  *listed.mutable_taints() = pool.taints();
  if (pool.gpus() > 0) {
    SetAmount(*listed.mutable_capacity(), "nvidia.com/gpu", std::to_string(pool.gpus()));
  }
  *spec.mutable_template_() = Overlaid(spec.template_(), listed);
  TakeTemplateTags(pool.tags(), spec);
}

class ListingDescriber {
 public:
  ListingDescriber(Cluster& cluster, GroupDescriptions& descriptions)
      : cluster_(cluster), descriptions_(descriptions) {}

  void Describe(const Object& object) {
    const kube::ListedPool& pool = ListedPoolOf(object);
    switch (SourceOf(pool)) {
      case PoolSource::kAutoScalingGroup:
        DescribeAutoScalingGroup(object);
        break;
      case PoolSource::kEksNodegroup:
        Start(object, pool.pool()).hides_labels = false;
        break;
      case PoolSource::kGkePool:
        for (const std::string& zone : pool.zones()) DescribeGkeZone(object, zone);
        break;
      case PoolSource::kAksPool:
        DescribeAksPool(object);
        break;
    }
    for (const std::string& setting : pool.unmodelled()) {
      cluster_.notes.Warn(fmt::format("{} has {}. That is not modelled.", pool.pool(), setting));
    }
  }

 private:
  // Several files may describe one group, so each sets only the fields that it has.
  GroupDescription& Start(const Object& object, const std::string& name) {
    const kube::ListedPool& pool = ListedPoolOf(object);
    GroupDescription& description = descriptions_[name];
    description.source = &object;
    description.is_listed = true;
    description.group.mutable_metadata()->set_name(name);
    kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
    SetValue(*spec.mutable_node_selector(),
             pool.pool_label().empty() ? kOwnGroupLabel : pool.pool_label(), pool.pool());
    if (pool.provider_names_size() == 1) spec.set_provider_name(pool.provider_names(0));
    if (pool.fixed()) {
      description.why_fixed = "autoscaling is off in the listing";
    } else {
      spec.set_min_size(pool.min_size());
      spec.set_max_size(pool.max_size());
    }
    // The nodes say how large a group is, since they may be newer than the listing.
    if (cluster_.nodes.empty()) description.group.mutable_status()->set_target_size(pool.size());
    if (pool.has_upgrade()) *spec.mutable_upgrade() = pool.upgrade();
    TakeListedMachine(pool, description);
    return description;
  }

  // A NodeGroup with the group's provider name stands for it, whatever it is called.
  std::string NameOfAutoScalingGroup(const kube::ListedPool& pool) const {
    for (const Object* declared : cluster_.objects.OfKind(Kind::kNodeGroup)) {
      if (declared->As<kube::NodeGroup>().spec().provider_name() == pool.metadata().name()) {
        return declared->metadata->name();
      }
    }
    return pool.pool();
  }

  void DescribeAutoScalingGroup(const Object& object) {
    const kube::ListedPool& pool = ListedPoolOf(object);
    const std::string name = NameOfAutoScalingGroup(pool);
    const bool is_managed = pool.pool_label() == kEksGroupLabel;
    const bool is_new = !descriptions_.contains(name);
    GroupDescription& description = Start(object, name);
    description.is_self_managed = !is_managed;
    description.hides_labels = is_managed && is_new;
    description.lacks_discovery_tag = pool.lacks_discovery_tag();
    *description.group.mutable_spec()->mutable_zones() = pool.zones();
    if (!pool.pool_label().empty()) return;
    for (Node& node : cluster_.nodes) {
      if (std::ranges::count(pool.instances(), InstanceIdOf(cluster_.dictionary, node)) > 0) {
        LabelAsMember(cluster_.dictionary, pool.pool(), node);
      }
    }
  }

  void DescribeGkeZone(const Object& object, const std::string& zone) {
    const kube::ListedPool& pool = ListedPoolOf(object);
    kube::NodeGroup::Spec& spec = *Start(object, pool.pool() + "/" + zone).group.mutable_spec();
    SetValue(*spec.mutable_node_selector(), cluster_.dictionary[symbols::kZone], zone);
    spec.clear_zones();
    spec.add_zones(zone);
    spec.clear_provider_name();
    for (const std::string& url : pool.provider_names()) {
      if (url.find("/zones/" + zone + "/") != std::string::npos) spec.set_provider_name(url);
    }
    if (!pool.sizes_are_totals()) return;
    spec.set_min_size(0);
    spec.mutable_totals()->set_min_size(pool.min_size());
    spec.mutable_totals()->set_max_size(pool.max_size());
    cluster_.notes.Assume(fmt::format("The zones of {} share its total sizes.", pool.pool()));
  }

  // The listing's zone 1 is REGION-1 on a node, and the nodes of a pool without zones are in 0.
  void DescribeAksPool(const Object& object) {
    const kube::ListedPool& pool = ListedPoolOf(object);
    GroupDescription& description = Start(object, pool.pool());
    if (description.region.empty()) description.region = RegionOfNodes(cluster_);
    description.has_no_zones = pool.zones().empty();
    kube::NodeGroup::Spec& spec = *description.group.mutable_spec();
    spec.clear_zones();
    for (const std::string& zone : pool.zones()) {
      spec.add_zones(description.region.empty() ? zone : description.region + "-" + zone);
    }
  }

  Cluster& cluster_;
  GroupDescriptions& descriptions_;
};

}  // namespace

void DescribeListedGroups(Cluster& cluster, std::span<const GroupStatus> reported,
                          GroupDescriptions& descriptions) {
  ListingDescriber describer(cluster, descriptions);
  for (const Object* object : OwnListedPools(cluster, reported, cluster.notes)) {
    cluster.WithinObject(*object, [&] { describer.Describe(*object); });
  }
}

}  // namespace plimsoll
