#include <algorithm>
#include <span>
#include <string>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/input/ec2_sizes.h>
#include <plimsoll/engine/karpenter/input/type_labels.h>
#include <plimsoll/engine/karpenter/input/type_source.h>

namespace plimsoll::karpenter {
namespace {

// EKS Auto Mode has only these sizes, and runs Bottlerocket with at most 110 pods.
bool IsOfferedInAutoMode(const InstanceType& type) {
  return type.vcpu > 1 && !type.name.ends_with(".nano") && !type.name.ends_with(".micro") &&
         !type.name.ends_with(".small");
}

NodeSize SizeUnder(const Provider& provider, const InstanceType& type,
                   const kube::NodeClass::Spec& node_class, const Options& options,
                   std::optional<std::int64_t> known_memory) {
  if (provider.class_kind == Kind::kEc2NodeClass)
    return Ec2SizeOf(type, node_class, options, known_memory);
  if (provider.class_kind == Kind::kAutoModeNodeClass) {
    kube::NodeClass::Spec spec = node_class;
    spec.set_ami_family("Bottlerocket");
    spec.mutable_kubelet()->set_max_pods(std::min(type.max_pods.value_or(110), 110));
    if (!spec.ephemeral_storage().has_size())
      spec.mutable_ephemeral_storage()->mutable_size()->set_text("80Gi");
    return Ec2SizeOf(type, spec, options, known_memory);
  }
  // Azure's provider expects the reservations that AKS made before 1.29.
  MachineOptions machine{.kubernetes_minor = provider.cloud == CloudProvider::kAzure ? 28 : 0};
  if (node_class.has_max_pods()) machine.max_pods = node_class.max_pods();
  if (node_class.has_os_disk_size()) machine.disk_gib = node_class.os_disk_size();
  const kube::NodeGroup::Template booted = BootedTemplate(type, machine);
  return {ToQuantities(booted.capacity()), ToQuantities(booted.allocatable())};
}

bool IsDiscounted(const InstanceType& type) {
  return type.spot_usd && (!type.on_demand_usd || *type.spot_usd < *type.on_demand_usd);
}

void OfferIn(std::span<const OfferingKey> zones, Symbol capacity_type, std::optional<Price> price,
             TypeDescription& type) {
  if (!price) return;
  for (OfferingKey market : zones) {
    market.capacity_type = capacity_type;
    type.offerings.push_back({market, *price});
  }
}

}  // namespace

TypeSource::TypeSource(Snapshot& snapshot, RequirementTable& table, const Keys& keys,
                       const Options& options)
    : snapshot_(snapshot),
      dictionary_(snapshot.dictionary()),
      table_(table),
      keys_(keys),
      options_(options),
      list_rates_(ListRates(options.rates)),
      region_(dictionary_.InternIfAny(RegionOfNodes(snapshot.cluster()))) {
  std::map<Symbol, const Node*> by_provider_id;
  const auto see = [&](const Node& node) {
    if (const Symbol zone = ZoneOf(dictionary_, node); zone && !zone_ids_[zone])
      zone_ids_[zone] = LabelOf(dictionary_, node, keys.zone_id);
    const Symbol type = InstanceTypeOf(dictionary_, node);
    if (!type || IsVirtual(dictionary_, node)) return;
    if (IsSpot(dictionary_, node)) spot_types_.insert(type);
    // A node that has failed or is starting shows less than its type has.
    Node& known = nodes_by_type_.try_emplace(type, node).first->second;
    const auto worth = [&](const Node& each) {
      return std::ranges::count_if(dictionary_[each.allocatable], &Amount::value);
    };
    if (worth(node) > worth(known)) known = node;
  };
  for (const Node& node : snapshot.cluster().nodes) {
    see(node);
    by_provider_id[node.provider_id] = &node;
  }

  for (const Object* object : snapshot.objects().OfKind(Kind::kNodeClaim)) {
    const kube::NodeClaim::Status& status = object->As<kube::NodeClaim>().status();
    const auto node = by_provider_id.find(dictionary_.Intern(status.provider_id()));
    if (node == by_provider_id.end() || !options.rules.learns_memory_from_nodes) continue;
    const std::int64_t memory = AmountOf(dictionary_[node->second->capacity], kMemory);
    if (memory == 0) continue;
    std::int64_t& least =
        memory_by_type_and_image_
            .try_emplace({InstanceTypeOf(dictionary_, *node->second), status.image_id()}, memory)
            .first->second;
    least = std::min(least, memory);
  }
}

std::optional<std::int64_t> TypeSource::KnownMemoryOf(Symbol type,
                                                      const kube::NodeClass& node_class) const {
  std::optional<std::int64_t> least;
  for (const kube::NodeClass::Image& image : node_class.status().amis()) {
    const auto found = memory_by_type_and_image_.find({type, image.id()});
    if (found != memory_by_type_and_image_.end())
      least = std::min(least.value_or(found->second), found->second);
  }
  return least;
}

std::vector<OfferingKey> TypeSource::ZonesOf(const kube::NodeClass& node_class) {
  std::map<Symbol, Symbol> ids;
  for (const kube::NodeClass::Subnet& subnet : node_class.status().subnets())
    ids[dictionary_.Intern(subnet.zone())] = dictionary_.InternIfAny(subnet.zone_id());
  if (ids.empty()) ids = zone_ids_;
  if (ids.empty()) {
    // Manifests alone name only the zones that they require.
    for (const Object* pool : snapshot_.objects().OfKind(Kind::kNodePool)) {
      for (const auto& each : pool->As<kube::NodePool>().spec().template_().spec().requirements()) {
        if (each.key() != dictionary_[symbols::kZone] || each.operator_() != "In") continue;
        for (const std::string& zone : each.values()) ids[dictionary_.Intern(zone)];
      }
    }
  }
  if (ids.empty()) {
    snapshot_.notes().Assume(
        "The input names no zone, so Karpenter is given three: zone-a, zone-b and zone-c.");
    for (const char* zone : {"zone-a", "zone-b", "zone-c"}) ids[dictionary_.Intern(zone)];
  }
  std::vector<OfferingKey> zones;
  zones.reserve(ids.size());
  for (const auto& [zone, id] : ids) zones.push_back({zone, id});
  return zones;
}

TypeDescription TypeSource::FromObject(const kube::InstanceType& source) {
  const kube::InstanceType::Spec& spec = source.spec();
  const auto compile = [&](const Repeated<kube::Amount>& amounts) {
    return dictionary_.Intern(CompileAmounts(ToQuantities(amounts), dictionary_));
  };
  TypeDescription type{
      .name = dictionary_.Intern(source.metadata().name()),
      .capacity = compile(spec.capacity()),
      .allocatable = compile(spec.allocatable().empty() ? spec.capacity() : spec.allocatable())};
  ForEachIn("spec.offerings", spec.offerings(), [&](const kube::InstanceType::Offering& each) {
    const bool is_reserved =
        OneOf("capacityType", each.capacity_type(), {"reserved", "on-demand", "spot"}) == 0;
    if (each.zone().empty()) throw InputError("zone", "is missing");
    if (each.hourly_price() < 0) throw InputError("hourlyPrice", "must not be negative");
    if (is_reserved && each.reservation_id().empty())
      throw InputError("reservationID", "is missing");
    if (is_reserved && !options_.UsesReservations()) return;
    const OfferingKey market{
        dictionary_.Intern(each.zone()), dictionary_.InternIfAny(each.zone_id()),
        dictionary_.Intern(each.capacity_type()), dictionary_.InternIfAny(each.reservation_id())};
    const double estimate = EstimatedPriceOf(dictionary_[type.capacity], list_rates_) *
                            (market.capacity_type == keys_.spot ? list_rates_.spot_factor : 1);
    type.offerings.push_back(
        {market, each.has_hourly_price() ? Price{each.hourly_price()} : Price{estimate, true},
         each.available(), each.reservation_capacity()});
  });
  DescribeLabels(type,
                 table_[table_.Of(dictionary_.Intern(CompileLabels(spec.labels(), dictionary_)))],
                 table_, keys_);
  return type;
}

Requirements TypeSource::LabelsOf(const InstanceType& type, const Provider& provider,
                                  std::string_view image_family, TypeList& list) {
  Requirements labels;
  const auto key_of = [&](std::string_view name) {
    return dictionary_.Intern(std::string(provider.label_prefix).append(name));
  };
  const auto set = [&](Symbol key, std::string_view value) {
    table_.Narrow(labels, key, ValueSet::Of(dictionary_.Intern(value)));
  };
  const auto leave_open = [&](Symbol key) {
    if (std::ranges::count(list.unknown_labels, key) == 0) list.unknown_labels.push_back(key);
  };

  const TypeLabels own = TypeLabelsOf(type, provider);
  for (const auto& [name, value] : own.values) set(key_of(name), value);
  for (const std::string_view name : own.unknown) leave_open(key_of(name));
  set(keys_.arch, type.arch);
  set(keys_.os, image_family.starts_with("Windows") ? "windows" : "linux");
  if (image_family.starts_with("Windows"))
    leave_open(dictionary_.Intern("node.kubernetes.io/windows-build"));
  region_ ? set(symbols::kRegion, dictionary_[region_]) : leave_open(symbols::kRegion);
  if (provider.cloud == CloudProvider::kAws) {
    table_.Narrow(
        labels, key_of("tenancy"),
        ValueSet::OfAll({dictionary_.Intern("default"), dictionary_.Intern("dedicated")}));
  }
  if (provider.class_kind == Kind::kAutoModeNodeClass)
    set(dictionary_.Intern("eks.amazonaws.com/compute-type"), "auto");
  if (provider.class_kind == Kind::kAksNodeClass) {
    const Symbol key = dictionary_.Intern("kubernetes.azure.com/cluster");
    set(key, nodes_by_type_.empty()
                 ? ""
                 : dictionary_[LabelOf(dictionary_, nodes_by_type_.begin()->second, key)]);
  }
  return labels;
}

void TypeSource::AddFromCatalog(const Provider& provider, const kube::NodeClass& node_class,
                                TypeList& list) {
  const std::span<const InstanceType> rows = snapshot_.cluster().catalog->types();
  const std::string family = ImageFamilyOf(node_class.spec());
  const std::vector<OfferingKey> zones = ZonesOf(node_class);
  const bool has_spot_prices = std::ranges::any_of(rows, IsDiscounted);
  for (const InstanceType& row : rows) {
    const bool is_of_other_cloud = provider.cloud != CloudProvider::kUnknown &&
                                   row.provider() != CloudProvider::kUnknown &&
                                   row.provider() != provider.cloud;
    if (is_of_other_cloud || (family.starts_with("Windows") && row.arch != "amd64")) continue;
    if (provider.class_kind == Kind::kAutoModeNodeClass && !IsOfferedInAutoMode(row)) continue;

    TypeDescription type{dictionary_.Intern(row.name)};
    const NodeSize size =
        SizeUnder(provider, row, node_class.spec(), options_, KnownMemoryOf(type.name, node_class));
    type.capacity = dictionary_.Intern(CompileAmounts(size.capacity, dictionary_));
    type.allocatable = dictionary_.Intern(CompileAmounts(size.allocatable, dictionary_));
    OfferIn(zones, keys_.on_demand, PriceOf(row, /*spot=*/false, list_rates_), type);
    if (!has_spot_prices || IsDiscounted(row) || spot_types_.contains(type.name))
      OfferIn(zones, keys_.spot, PriceOf(row, /*spot=*/true, list_rates_), type);
    // Amazon Linux 2023 does not run on the first Graviton.
    for (TypeDescription::Offer& each : type.offerings) {
      each.is_available = (family != "AL2023" || !row.name.starts_with("a1.")) &&
                          row.IsOfferedIn(dictionary_[each.market.zone]);
    }
    DescribeLabels(type, LabelsOf(row, provider, family, list), table_, keys_);
    list.types.push_back(std::move(type));
  }
}

// A type that the catalog lacks must be known all the same, or its nodes would seem to have
// drifted.
void TypeSource::AddFromNodes(const Provider& provider, const kube::NodeClass& node_class,
                              TypeList& list) {
  const std::vector<OfferingKey> zones = ZonesOf(node_class);
  for (auto [name, node] : nodes_by_type_) {
    if (std::ranges::count(list.types, name, &TypeDescription::name) > 0) continue;
    InstanceType row = InstanceTypeLike(dictionary_, node);
    row.name = dictionary_[name];
    row.on_demand_usd = EstimatedPriceOf(dictionary_[node.capacity], list_rates_);

    TypeDescription type{.name = name, .capacity = node.capacity, .allocatable = node.allocatable};
    OfferIn(zones, keys_.on_demand, Price{*row.on_demand_usd, true}, type);
    OfferIn(zones, keys_.spot, Price{*row.on_demand_usd * list_rates_.spot_factor, true}, type);
    // The node's own labels know more than its name and size can tell.
    TypeList unused;
    Requirements labels;
    for (const auto& [key, value] : dictionary_[node.labels]) {
      if (dictionary_[key].starts_with(provider.label_prefix) || key == keys_.os)
        table_.Narrow(labels, key, ValueSet::Of(value));
    }
    for (const auto& [key, set] :
         LabelsOf(row, provider, "", snapshot_.cluster().catalog ? unused : list).entries) {
      if (labels.Find(key) == nullptr) table_.Narrow(labels, key, set);
    }
    DescribeLabels(type, std::move(labels), table_, keys_);
    list.types.push_back(std::move(type));
  }
}

TypeList TypeSource::ListFor(const Provider& provider, const Object* node_class) {
  const Cluster& cluster = snapshot_.cluster();
  TypeList list;
  for (const Object* object : cluster.objects.OfKind(Kind::kInstanceType)) {
    list.types.push_back(cluster.WithinObject(
        *object, [&] { return FromObject(object->As<kube::InstanceType>()); }));
  }
  if (!list.types.empty()) return list;

  const kube::NodeClass& source = node_class != nullptr ? node_class->As<kube::NodeClass>()
                                                        : kube::NodeClass::default_instance();
  if (!cluster.catalog) {
    snapshot_.notes().Warn(
        fmt::format("Without --catalog, Karpenter knows only the {} that the nodes have, at "
                    "estimated prices. The real one chooses "
                    "among hundreds, so it may launch cheaper or larger nodes. `plimsoll prices` "
                    "makes a catalog.",
                    Counted(std::ssize(nodes_by_type_), "instance type")));
  } else if (node_class != nullptr) {
    cluster.WithinObject(*node_class, [&] { AddFromCatalog(provider, source, list); });
  } else {
    AddFromCatalog(provider, source, list);
  }
  if (cluster.catalog && list.types.empty()) {
    snapshot_.notes().Warn(
        fmt::format("The catalog is of another cloud than an {}, so Karpenter knows only the "
                    "instance types that the nodes have.",
                    InfoOf(provider.class_kind).name));
  }
  AddFromNodes(provider, source, list);
  return list;
}

}  // namespace plimsoll::karpenter
