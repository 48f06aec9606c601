#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/karpenter/input/derived_pool.h>
#include <plimsoll/engine/karpenter/input/node_pool.h>
#include <plimsoll/engine/karpenter/input/template_hash.h>
#include <plimsoll/engine/karpenter/input/type_labels.h>

namespace plimsoll::karpenter {
namespace {

class PoolDeriver {
 public:
  PoolDeriver(Cluster& cluster, const std::string& name, std::span<const NodeGroupId> groups)
      : cluster_(cluster), dictionary_(cluster.dictionary), keys_{dictionary_}, groups_(groups) {
    pool_.mutable_metadata()->set_name(name);
    for (Node& node : cluster.nodes) {
      if (!node.removed && std::ranges::count(groups, node.group) > 0) members_.push_back(&node);
    }
    for (const Node* member : members_) samples_.push_back(*member);
    const NodeGroup& first = cluster.groups[groups.front()];
    if (const std::optional<Node>& known =
            first.last_member ? first.last_member : first.template_node;
        samples_.empty() && known) {
      samples_.push_back(*known);
      samples_.back().group = groups.front();
    }
  }

  bool Derive(const std::set<Symbol>& selected, bool describes_types) {
    if (samples_.empty()) return false;
    for (Node& sample : samples_) sample = WithTypeAndZone(sample);
    for (Node* member : members_) *member = WithTypeAndZone(*member);
    const InstanceType type = InstanceTypeLike(dictionary_, samples_.front());
    provider_ = &*std::ranges::find(
        Providers(),
        type.provider() == CloudProvider::kGcp ? CloudProvider::kUnknown : type.provider(),
        &Provider::cloud);
    AddClass();
    AddLabelsAndTaints(selected);
    AddRequirements();
    AddLimit();
    if (describes_types) DescribeTypes();
    for (Node* member : members_) Adopt(*member);
    StoreObject(cluster_, Kind::kNodePool, pool_);
    return true;
  }

 private:
  kube::NodeClaim::Spec& claim() {
    return *pool_.mutable_spec()->mutable_template_()->mutable_spec();
  }

  std::string_view CapacityTypeOf(const Node& node) const {
    return IsSpot(cluster_, node) ? "spot" : "on-demand";
  }

  // Karpenter prices a node by these two labels, which a handwritten one may lack.
  Node WithTypeAndZone(Node node) const {
    const NodeGroup& group = cluster_.groups[node.group];
    LabelSet labels = dictionary_[node.labels];
    const Symbol type = InstanceTypeOf(dictionary_, node);
    const Symbol zone = ZoneOf(dictionary_, node);
    labels.Set(symbols::kInstanceType,
               type ? type
                    : dictionary_.Intern(group.instance_type.empty() ? pool_.metadata().name()
                                                                     : group.instance_type));
    labels.Set(symbols::kZone, zone                  ? zone
                               : group.zones.empty() ? dictionary_.Intern("zone-a")
                                                     : group.zones.front());
    node.labels = dictionary_.Intern(std::move(labels));
    return node;
  }

  void DescribeTypes() {
    std::set<Symbol> zones;
    for (const Node& sample : samples_) zones.insert(ZoneOf(dictionary_, sample));
    for (const NodeGroupId id : groups_)
      zones.insert(cluster_.groups[id].zones.begin(), cluster_.groups[id].zones.end());
    std::set<std::pair<Symbol, std::string_view>> done;
    for (const Node& sample : samples_) {
      const Symbol name = InstanceTypeOf(dictionary_, sample);
      if (!done.emplace(name, CapacityTypeOf(sample)).second) continue;
      const Object* known = cluster_.objects.Find({Kind::kInstanceType, symbols::kEmpty, name});
      kube::InstanceType type =
          known != nullptr ? known->As<kube::InstanceType>() : InstanceTypeOfNode(sample);
      for (const Symbol zone : zones) {
        kube::InstanceType::Offering& offering = *type.mutable_spec()->add_offerings();
        offering.set_zone(std::string(dictionary_[zone]));
        offering.set_capacity_type(std::string(CapacityTypeOf(sample)));
        if (const std::optional<double> price = cluster_.groups[sample.group].hourly_price)
          offering.set_hourly_price(*price);
      }
      StoreObject(cluster_, Kind::kInstanceType, std::move(type));
    }
  }

  kube::InstanceType InstanceTypeOfNode(Node node) const {
    kube::InstanceType type;
    type.mutable_metadata()->set_name(std::string(dictionary_[InstanceTypeOf(dictionary_, node)]));
    auto& labels = *type.mutable_spec()->mutable_labels();
    for (const auto& [name, value] : TypeLabelsOfNode(node).values)
      SetValue(labels, std::string(provider_->label_prefix).append(name), value);
    for (const Symbol key : {keys_.arch, keys_.os, symbols::kRegion}) {
      if (const Symbol value = LabelOf(dictionary_, node, key))
        SetValue(labels, dictionary_[key], dictionary_[value]);
    }
    node.name = symbols::kEmpty;
    const kube::Node exported = ExportNode(dictionary_, node);
    *type.mutable_spec()->mutable_capacity() = exported.status().capacity();
    *type.mutable_spec()->mutable_allocatable() = exported.status().allocatable();
    return type;
  }

  // The catalog's row has what a label needs, where a node has less memory than its type is sold
  // with.
  TypeLabels TypeLabelsOfNode(const Node& node) const {
    const InstanceType* listed = CatalogTypeOf(cluster_, node);
    return TypeLabelsOf(listed != nullptr ? *listed : InstanceTypeLike(dictionary_, node),
                        *provider_);
  }

  void AddClass() {
    kube::NodeClaim::ClassReference& reference = *claim().mutable_node_class_ref();
    reference.set_group(std::string(provider_->group));
    reference.set_kind(std::string(InfoOf(provider_->class_kind).name));
    reference.set_name(pool_.metadata().name());

    const Amounts& capacity = dictionary_[samples_.front().capacity];
    const auto disk_gib =
        static_cast<int>((AmountOf(capacity, kEphemeralStorage) + kGibibyte - 1) / kGibibyte);
    const auto pods = static_cast<int>(AmountOf(capacity, kPodSlots));
    kube::NodeClass node_class;
    node_class.mutable_metadata()->set_name(reference.name());
    kube::NodeClass::Spec& spec = *node_class.mutable_spec();
    if (provider_->class_kind == Kind::kEc2NodeClass) {
      spec.add_ami_selector_terms()->set_alias(
          dictionary_[LabelOf(dictionary_, samples_.front(), keys_.os)] == "windows"
              ? "windows2022@latest"
              : "al2023@latest");
      kube::NodeClass::BlockDevice& disk = *spec.add_block_device_mappings();
      disk.set_device_name("/dev/xvda");
      disk.set_root_volume(true);
      disk.mutable_ebs()->mutable_volume_size()->set_text(
          fmt::format("{}Gi", std::max(disk_gib, 20)));
      // More pods than the network interfaces allow means that prefixes are delegated.
      const InstanceType* listed = CatalogTypeOf(cluster_, samples_.front());
      if (listed != nullptr && pods > listed->max_pods.value_or(pods))
        spec.mutable_kubelet()->set_max_pods(pods);
    } else {
      if (pods > 0) spec.set_max_pods(pods);
      if (disk_gib > 0) spec.set_os_disk_size(disk_gib);
    }
    StoreObject(cluster_, provider_->class_kind, std::move(node_class));
  }

  // The platform's own labels are kept only where a pod depends on them.
  bool IsWorthKeeping(Symbol key, const std::set<Symbol>& selected) const {
    const std::string_view text = dictionary_[key];
    const auto is_in = [&](std::string_view domain) { return IsInDomain(text, domain); };
    constexpr auto kOfMachine = std::to_array<std::string_view>(
        {"/zone", "/zone-id", "/region", "/arch", "/os", "/instance-type"});
    if (std::ranges::any_of(kOfMachine,
                            [&](std::string_view end) { return text.ends_with(end); }) ||
        is_in("karpenter.sh") || is_in("karpenter.k8s.aws"))
      return false;
    constexpr auto kPlatforms =
        std::to_array<std::string_view>({"kubernetes.io", "k8s.io", "amazonaws.com", "k8s.aws",
                                         "eksctl.io", "google.com", "gke.io", "azure.com"});
    return selected.contains(key) ||
           (std::ranges::none_of(kPlatforms, is_in) && text != kOwnGroupLabel);
  }

  void AddLabelsAndTaints(const std::set<Symbol>& selected) {
    auto& labels = *pool_.mutable_spec()->mutable_template_()->mutable_metadata()->mutable_labels();
    for (const Label& label : dictionary_[samples_.front().labels]) {
      const auto has_it = [&](const Node& node) {
        return LabelOf(dictionary_, node, label.key) == label.value;
      };
      if (IsWorthKeeping(label.key, selected) && std::ranges::all_of(samples_, has_it))
        SetValue(labels, dictionary_[label.key], dictionary_[label.value]);
    }
    for (const Taint& taint : dictionary_[samples_.front().taints]) {
      const std::string_view key = dictionary_[taint.key];
      const auto has_it = [&](const Node& node) {
        return HasTaint(dictionary_[node.taints], taint.key);
      };
      const bool is_passing = IsInDomain(key, "node.kubernetes.io") ||
                              IsInDomain(key, "cluster-autoscaler.kubernetes.io") ||
                              key.ends_with("ClusterAutoscaler") ||
                              key.ends_with("/agent-not-ready");
      if (is_passing || !std::ranges::all_of(samples_, has_it)) continue;
      kube::Taint& kept = *claim().add_taints();
      kept.set_key(std::string(key));
      if (taint.value != symbols::kEmpty) kept.set_value(std::string(dictionary_[taint.value]));
      kept.set_effect(std::string(kEffectNames.at(static_cast<std::size_t>(taint.effect))));
    }
  }

  void Require(std::string_view key, std::set<std::string> values) {
    values.erase("");
    if (values.empty()) return;
    kube::NodeRequirement& requirement = *claim().add_requirements();
    requirement.set_key(std::string(key));
    requirement.set_operator_("In");
    requirement.mutable_values()->Assign(values.begin(), values.end());
  }

  void AddRequirements() {
    std::map<std::string_view, std::set<std::string>> values;
    for (const Node& node : samples_) {
      for (const Symbol key : {keys_.arch, keys_.os})
        values[dictionary_[key]].emplace(dictionary_[LabelOf(dictionary_, node, key)]);
      values["zones"].emplace(dictionary_[ZoneOf(dictionary_, node)]);
      values["types"].emplace(dictionary_[InstanceTypeOf(dictionary_, node)]);
      values[kCapacityTypeLabel].emplace(CapacityTypeOf(node));
      for (const auto& [name, value] : TypeLabelsOfNode(node).values) values[name].insert(value);
    }
    for (const NodeGroupId group : groups_) {
      for (const Symbol zone : cluster_.groups[group].zones)
        values["zones"].emplace(dictionary_[zone]);
    }
    for (const std::string_view key :
         {dictionary_[keys_.arch], dictionary_[keys_.os], kCapacityTypeLabel})
      Require(key, values[key]);
    Require(dictionary_[symbols::kZone], values["zones"]);

    const bool has_gpus = AmountOf(dictionary_[samples_.front().capacity], kGpu) > 0;
    const std::string prefix(provider_->label_prefix);
    if (has_gpus) {
      provider_->cloud == CloudProvider::kAws
          ? Require(prefix + "family", values["family"])
          : Require(dictionary_[symbols::kInstanceType], values["types"]);
    } else if (provider_->cloud == CloudProvider::kAws) {
      // Burstable types would win on price, and then be throttled.
      values["category"].insert({"c", "m", "r"});
      Require(prefix + "category", values["category"]);
      int oldest = 5;
      for (const std::string& each : values["generation"])
        oldest = std::min(oldest, ParseInteger<int>(each).value_or(oldest));
      Require(prefix + "generation", {std::to_string(std::max(oldest - 1, 0))});
      claim().mutable_requirements()->rbegin()->set_operator_("Gt");
    } else if (provider_->cloud == CloudProvider::kAzure) {
      values["family"].insert({"D", "E", "F"});
      Require(prefix + "family", values["family"]);
    }
  }

  void AddLimit() {
    std::int64_t nodes = 0;
    for (const NodeGroupId id : groups_) {
      const NodeGroup& group = cluster_.groups[id];
      if (group.max_is_assumed) return;
      nodes = group.totals ? group.totals->max_size : nodes + group.max_size;
    }
    kube::Amount& limit = *pool_.mutable_spec()->add_limits();
    limit.set_key("cpu");
    limit.mutable_value()->set_text(
        QuantityOf({kCpu, nodes * AmountOf(dictionary_[samples_.front().capacity], kCpu)})
            .ToString());
  }

  void Adopt(Node& node) const {
    LabelSet labels = dictionary_[node.labels];
    const auto set = [&](std::string_view key, std::string_view value) {
      labels.Set(dictionary_.Intern(key), dictionary_.Intern(value));
    };
    for (const auto& [name, value] : TypeLabelsOfNode(node).values)
      set(std::string(provider_->label_prefix).append(name), value);
    set(kCapacityTypeLabel, CapacityTypeOf(node));
    set(kNodePoolLabel, pool_.metadata().name());
    labels.Set(keys_.registered, symbols::Of("true"));
    labels.Set(keys_.initialized, symbols::Of("true"));
    node.labels = dictionary_.Intern(std::move(labels));

    // Most nodes are older than the default expiry, and would all go at once.
    LabelSet annotations = dictionary_[node.annotations];
    annotations.Set(keys_.expire_after, dictionary_.Intern("Never"));
    annotations.Set(keys_.pool_hash, dictionary_.Intern(TemplateHashOf(pool_)));
    annotations.Set(keys_.pool_hash_version, dictionary_.Intern(kHashVersion));
    if (annotations.Get(symbols::Of("cluster-autoscaler.kubernetes.io/scale-down-disabled")) ==
        symbols::Of("true"))
      annotations.Set(keys_.do_not_disrupt, symbols::Of("true"));
    node.annotations = dictionary_.Intern(std::move(annotations));
  }

  Cluster& cluster_;
  Dictionary& dictionary_;
  Keys keys_;
  std::span<const NodeGroupId> groups_;
  std::vector<Node*> members_;
  std::vector<Node> samples_;
  const Provider* provider_ = nullptr;
  kube::NodePool pool_;
};

}  // namespace

bool DeriveNodePool(Cluster& cluster, const std::string& name, std::span<const NodeGroupId> groups,
                    const std::set<Symbol>& selected, bool describes_types) {
  return PoolDeriver(cluster, name, groups).Derive(selected, describes_types);
}

}  // namespace plimsoll::karpenter
