#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/analysis/optimize/offerings.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/kubernetes_rules.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {
namespace {

// Adds the well-known instance labels that this cluster's pods select on, and that the platform's
// node template may lack.
void AddAskedLabels(Dictionary& dictionary, const Offer& offer, const LabelUse& use,
                    LabelSet& labels) {
  const auto set = [&](std::string_view key, std::string_view value) {
    const Symbol known = dictionary.Find(key);
    if (known && use.Matters(known) && !value.empty()) labels.Set(known, dictionary.Intern(value));
  };
  for (const auto& [key, on_demand, spot] : CapacityLabels())
    set(key, offer.spot ? spot : on_demand);
  set("beta.kubernetes.io/arch", offer.type->arch);
  set("beta.kubernetes.io/os", "linux");
  set("beta.kubernetes.io/instance-type", offer.type->name);
  set("cloud.google.com/machine-family", FamilyOf(*offer.type));
  const InstanceType& type = *offer.type;
  for (const auto& [key, value] : {std::pair("family", FamilyOf(type)),
                                   {"category", type.category},
                                   {"generation", type.generation},
                                   {"size", type.name.substr(type.name.find('.') + 1)},
                                   {"cpu", fmt::format("{}", type.vcpu)},
                                   {"memory", fmt::format("{}", type.memory_mib)},
                                   {"gpu-name", type.gpu_model},
                                   {"gpu-manufacturer", type.gpu_maker}}) {
    set(fmt::format("karpenter.k8s.aws/instance-{}", key), value);
  }
}

// Matches whole words: "NVIDIA-H100-80GB-HBM3" names "h100", but "nvidia-l40s" does not name "l4".
bool NamesModel(std::string_view label, const std::string& model) {
  return ("-" + Lowercase(label) + "-").find("-" + model + "-") != std::string::npos;
}

// Adds the resources of Inferentia and Trainium chips, if the cluster knows of them.
void AddNeuronResources(const Dictionary& dictionary, const InstanceType& type,
                        kube::NodeGroup::Template& node) {
  for (const auto& [column, resource] : {std::pair("accelerators", "aws.amazon.com/neuron"),
                                         std::pair("neuron_cores", "aws.amazon.com/neuroncore")}) {
    const auto count = type.details.find(column);
    if (count == type.details.end() || !ParseInteger<int>(count->second) ||
        !dictionary.FindResource(resource))
      continue;
    for (kube::Amount* amount : {node.add_capacity(), node.add_allocatable()}) {
      amount->set_key(resource);
      amount->mutable_value()->set_text(count->second);
    }
  }
}

bool BelongsOn(const Dictionary& dictionary, const Taint& taint, const Offer& offer,
               const LabelSet& labels) {
  const std::string_view value = dictionary[taint.value];
  for (const auto& [key, on_demand, spot] : CapacityLabels()) {
    if (key == dictionary[taint.key]) return offer.spot == (value.empty() || value != on_demand);
  }
  return labels.Get(taint.key) == taint.value;
}

Node NodeOf(Dictionary& dictionary, const Offer& offer, const LabelUse& use,
            const Taints& machine_taints, MachineOptions machine) {
  const DedicatedPool& pool = *offer.pool;
  machine.spot = offer.spot;
  machine.disk_gib = pool.disk_gib;
  kube::NodeGroup::Template booted = BootedTemplate(*offer.type, machine);
  AddNeuronResources(dictionary, *offer.type, booted);
  Node node = CompileNodeTemplate(booted, dictionary);
  LabelSet labels = dictionary[node.labels];
  AddAskedLabels(dictionary, offer, use, labels);
  const Symbol gpu_type = GpuTypeOf(dictionary, dictionary.Intern(pool.labels));
  const std::string model = GpuModelOf(*offer.type);
  for (const auto& [key, value] : pool.labels) {
    const bool is_of_gpus = value == gpu_type || dictionary[key] == "nvidia.com/gpu.product";
    const bool is_untrue =
        is_of_gpus && model != pool.gpu_model && !NamesModel(dictionary[value], model);
    labels.Set(key, is_untrue ? dictionary.Intern(model) : value);
  }
  Taints taints = dictionary[node.taints];
  for (const Taint& taint : machine_taints) {
    if (!HasTaint(taints, taint.key) && BelongsOn(dictionary, taint, offer, labels))
      taints.push_back(taint);
  }
  node.labels = dictionary.Intern(std::move(labels));
  std::ranges::copy(dictionary[pool.taints], std::back_inserter(taints));
  node.taints = dictionary.Intern(std::move(taints));
  node.drivers = pool.drivers;
  node.kubelet_version = pool.kubelet_version;
  return node;
}

// Everything except size that makes one offer different from another for a pod.
auto VisibleTraitsOf(Dictionary& dictionary, const Offer& offer, const LabelUse& use) {
  LabelSet labels;
  for (const Label& label : dictionary[offer.node.labels]) {
    if (use.Matters(label)) labels.Set(label.key, label.value);
  }
  return std::tuple(dictionary.Intern(std::move(labels)), offer.node.taints, offer.pool->name,
                    offer.spot, offer.type->arch, HasOtherAccelerators(*offer.type),
                    offer.type->gpus > 0 ? GpuModelOf(*offer.type) : "");
}

bool IsAsLarge(const Amounts& one, const Amounts& other) {
  return std::ranges::all_of(
      other, [&](Amount amount) { return AmountOf(one, amount.resource) >= amount.value; });
}

Node InZone(Dictionary& dictionary, const Offer& offer, const LabelSet& zone) {
  Node node = offer.node;
  LabelSet labels = dictionary[node.labels];
  const std::string_view volume_key = VolumeZoneLabelOf(offer.type->provider());
  if (!zone.empty() && !volume_key.empty())
    labels.Set(dictionary.Intern(volume_key), zone.Get(symbols::kZone));
  for (const auto& [key, value] : zone) labels.Set(key, value);
  node.labels = dictionary.Intern(std::move(labels));
  return node;
}

AmountsId LessHeadroom(Dictionary& dictionary, AmountsId allocatable, double headroom) {
  Amounts amounts = dictionary[allocatable];
  for (auto& [resource, value] : amounts) {
    if (resource <= kMemory)
      value = static_cast<std::int64_t>((static_cast<double>(value) * (1 - headroom)) + 1e-6);
  }
  return dictionary.Intern(std::move(amounts));
}

}  // namespace

IdVector<OfferId, Offer> MakeOffers(ControlPlane& plane, std::span<const InstanceType* const> types,
                                    std::span<const DedicatedPool> pools, const LabelUse& use,
                                    const MachineTaints& machine_taints) {
  Dictionary& dictionary = plane.snapshot().dictionary();
  const Rates& rates = plane.components().rates;
  const MachineOptions machine{
      .kubernetes_minor = MinorOfNewestKubelet(plane.snapshot().cluster()).value_or(0),
      .is_eks_managed = plane.components().platform == Platform::kEks};
  // If the catalog has real spot prices, estimated ones are skipped: an estimate that is too low
  // would win.
  const bool lists_spot = std::ranges::any_of(
      types, [](const InstanceType* type) { return type->spot_usd.has_value(); });
  std::vector<Offer> all;
  for (const DedicatedPool& pool : pools) {
    for (const InstanceType* type : types) {
      for (const bool spot : {false, true}) {
        const Price price = PriceOf(*type, spot, rates).value_or(Price());
        if (price.hourly <= 0 || (price.estimated && lists_spot) ||
            (type->gpus > 0) != pool.has_gpus)
          continue;
        // The cluster's own add-ons stay on demand, and AKS has no system pool of spot nodes.
        if (spot && HasTaint(dictionary[pool.taints], dictionary.Find("CriticalAddonsOnly")))
          continue;
        Offer offer{type, &pool, spot, price};
        offer.node = NodeOf(dictionary, offer, use, machine_taints.taints, machine);
        const std::set<std::string>& tainted = machine_taints.always_tainted;
        if (offer.node.taints == TaintsId(0) &&
            (tainted.contains(type->arch) || (spot && tainted.contains("spot"))))
          continue;
        if (spot || !IsSpot(dictionary, offer.node)) all.push_back(offer);
      }
    }
  }
  std::ranges::stable_sort(all, {}, [](const Offer& offer) {
    return std::tuple(offer.price.hourly, -offer.type->vcpu, -offer.type->memory_mib);
  });

  IdVector<OfferId, Offer> offers;
  std::map<decltype(VisibleTraitsOf(dictionary, all.front(), use)), std::vector<AmountsId>> cheaper;
  for (const Offer& offer : all) {
    std::vector<AmountsId>& rivals = cheaper[VisibleTraitsOf(dictionary, offer, use)];
    const auto beats_it = [&](AmountsId rival) {
      return IsAsLarge(dictionary[rival], dictionary[offer.node.allocatable]);
    };
    if (std::ranges::any_of(rivals, beats_it)) continue;
    rivals.push_back(offer.node.allocatable);
    offers.Add(offer);
  }
  return offers;
}

Offerings MakeOfferings(ControlPlane& plane, IdVector<OfferId, Offer> offers,
                        std::span<const LabelSet> zones, double headroom) {
  Snapshot& snapshot = plane.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  const Snapshot::FullTrial trial(plane.snapshot());
  std::map<NodeId, Slot> booted;
  for (const OfferId id : offers.ids()) {
    for (std::size_t zone = 0; zone < zones.size(); ++zone) {
      Node node = InZone(dictionary, offers[id], zones[zone]);
      node.allocatable = LessHeadroom(dictionary, node.allocatable, headroom);
      node.conditions = ReadyConditions(dictionary, true, plane.now());
      const Slot slot{id, zone, node, offers[id].pool->own_pods};
      node.name = node.hostname = dictionary.Intern(fmt::format("<slot {}>", booted.size()));
      booted.emplace(snapshot.AddNode(node), slot);
    }
  }
  for (const auto& [node, slot] : booted) plane.controllers().NoteNode(node);
  plane.RunControllers();
  for (const PodId pod : snapshot.pending_pods()) {
    const auto found = booted.find(snapshot.FindNode(snapshot.pod(pod).pinned_node));
    if (found != booted.end()) found->second.daemons.push_back(snapshot.pod(pod));
  }

  Offerings offerings{.offers = std::move(offers), .zone_count = zones.size()};
  for (auto& [node, slot] : booted) {
    for (Pod& daemon : slot.daemons) {
      daemon.state = Pod::State::kBound;
      daemon.node = node;
      snapshot.AddPod(daemon);
    }
    slot.room = snapshot.columns().FreeOn(node);
    if (std::ranges::none_of(slot.room, [](const Amount& each) { return each.value < 0; })) {
      offerings.slots.Add(std::move(slot));
      continue;
    }
    const Pod largest = std::ranges::max(slot.daemons, {}, [&](const Pod& pod) {
      return AmountOf(dictionary[pod.cohort].shape->requests, kCpu);
    });
    offerings.overfilled_by[slot.offer] =
        WorkloadNameOf(snapshot.cluster(), dictionary[largest.cohort]);
  }
  return offerings;
}

NodeId Offerings::AddEmptyNode(Snapshot& snapshot, SlotId slot) const {
  return NodeTemplate{slots[slot].node, slots[slot].daemons}.AddCopyTo(snapshot);
}

}  // namespace plimsoll
