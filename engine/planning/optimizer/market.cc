#include <algorithm>
#include <map>

#include <fmt/core.h>

#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/machines.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/engine/planning/optimizer/habits.h>
#include <plimsoll/engine/planning/optimizer/market.h>

#include "plimsoll/base/text.h"
#include "plimsoll/cluster/workloads.h"

namespace plimsoll {
namespace {

// What the type's platform does not say of a machine, but this cluster's pods ask.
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

// As "NVIDIA-H100-80GB-HBM3" does "h100", and "nvidia-l40s" does not "l4".
bool NamesModel(std::string_view label, const std::string& model) {
  return ("-" + Lowercase(label) + "-").find("-" + model + "-") != std::string::npos;
}

Node NodeOf(Dictionary& dictionary, const Offer& offer, const LabelUse& use, int kubernetes_minor) {
  const Pool& pool = *offer.pool;
  Node node = CompileNodeTemplate(BootedTemplate(*offer.type, {.spot = offer.spot,
                                                               .kubernetes_minor = kubernetes_minor,
                                                               .disk_gib = pool.disk_gib}),
                                  dictionary);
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
  node.labels = dictionary.Intern(std::move(labels));
  Taints taints = dictionary[node.taints];
  std::ranges::copy(dictionary[pool.taints], std::back_inserter(taints));
  node.taints = dictionary.Intern(std::move(taints));
  node.drivers = pool.drivers;
  node.kubelet_version = pool.kubelet_version;
  return node;
}

// All that a pod can tell an offer by, but its size.
auto LookOf(Dictionary& dictionary, const Offer& offer, const LabelUse& use) {
  LabelSet labels;
  for (const Label& label : dictionary[offer.node.labels]) {
    if (use.Matters(label)) labels.Set(label.key, label.value);
  }
  return std::tuple(dictionary.Intern(std::move(labels)), offer.node.taints, offer.pool->name,
                    offer.spot, offer.type->arch,
                    offer.type->gpus > 0 ? GpuModelOf(*offer.type) : "");
}

bool IsAsLarge(const Amounts& one, const Amounts& other) {
  return std::ranges::all_of(
      other, [&](Amount amount) { return AmountOf(one, amount.resource) >= amount.value; });
}

Node InZone(Dictionary& dictionary, const Offer& offer, const LabelSet& zone) {
  Node node = offer.node;
  LabelSet labels = dictionary[node.labels];
  const std::string_view volume_key = VolumeZoneLabelOf(offer.type->platform());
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

IdVector<OfferId, Offer> MakeOffers(Snapshot& snapshot, std::span<const InstanceType* const> types,
                                    std::span<const Pool> pools, const LabelUse& use,
                                    const Rates& rates) {
  Dictionary& dictionary = snapshot.dictionary();
  const int kubernetes_minor = KubernetesMinorOf(snapshot.cluster());
  // Beside real prices for spot, an estimate would win by being wrong.
  const bool lists_spot = std::ranges::any_of(
      types, [](const InstanceType* type) { return type->spot_usd.has_value(); });
  std::vector<Offer> all;
  for (const Pool& pool : pools) {
    for (const InstanceType* type : types) {
      for (const bool spot : {false, true}) {
        const Price price = PriceOf(*type, spot, rates).value_or(Price());
        if (price.hourly <= 0 || (price.estimated && lists_spot) ||
            (type->gpus > 0) != pool.has_gpus)
          continue;
        Offer offer{type, &pool, spot, price};
        offer.node = NodeOf(dictionary, offer, use, kubernetes_minor);
        if (spot || !IsSpot(dictionary, offer.node)) all.push_back(offer);
      }
    }
  }
  std::ranges::stable_sort(all, {}, [](const Offer& offer) {
    return std::tuple(offer.price.hourly, -offer.type->vcpu, -offer.type->memory_mib);
  });

  IdVector<OfferId, Offer> offers;
  std::map<decltype(LookOf(dictionary, all.front(), use)), std::vector<AmountsId>> cheaper;
  for (const Offer& offer : all) {
    std::vector<AmountsId>& rivals = cheaper[LookOf(dictionary, offer, use)];
    const auto beats_it = [&](AmountsId rival) {
      return IsAsLarge(dictionary[rival], dictionary[offer.node.allocatable]);
    };
    if (std::ranges::any_of(rivals, beats_it)) continue;
    rivals.push_back(offer.node.allocatable);
    offers.Add(offer);
  }
  return offers;
}

Market MakeMarket(Planner& planner, IdVector<OfferId, Offer> offers,
                  std::span<const LabelSet> zones, double headroom) {
  Snapshot& snapshot = planner.snapshot();
  Dictionary& dictionary = snapshot.dictionary();
  const Planner::Trial trial(planner);
  std::map<NodeId, Slot> booted;
  for (const OfferId id : offers.ids()) {
    for (std::size_t zone = 0; zone < zones.size(); ++zone) {
      Node node = InZone(dictionary, offers[id], zones[zone]);
      node.allocatable = LessHeadroom(dictionary, node.allocatable, headroom);
      node.conditions = ReadyConditions(dictionary, true, planner.now());
      const Slot slot{id, zone, node, offers[id].pool->own_pods};
      node.name = node.hostname = dictionary.Intern(fmt::format("<slot {}>", booted.size()));
      booted.emplace(snapshot.AddNode(node), slot);
    }
  }
  for (const auto& [node, slot] : booted) planner.controllers().NoteNode(node);
  planner.RunControllers();
  for (const PodId pod : snapshot.pending_pods()) {
    const auto found = booted.find(snapshot.FindNode(snapshot.pod(pod).pinned_node));
    if (found != booted.end()) found->second.daemons.push_back(snapshot.pod(pod));
  }

  Market market{.offers = std::move(offers), .zone_count = zones.size()};
  for (auto& [node, slot] : booted) {
    for (Pod& daemon : slot.daemons) {
      daemon.state = Pod::State::kBound;
      daemon.node = node;
      snapshot.AddPod(daemon);
    }
    bool is_overfull = false;
    for (std::size_t resource = 0; resource < dictionary.resource_count(); ++resource) {
      slot.room.push_back(
          {ResourceId(resource), snapshot.columns().Free(node, ResourceId(resource))});
      is_overfull |= slot.room.back().value < 0;
    }
    if (!is_overfull) {
      market.slots.Add(std::move(slot));
      continue;
    }
    const Pod largest = std::ranges::max(slot.daemons, {}, [&](const Pod& pod) {
      return AmountOf(dictionary[pod.cohort].shape->requests, kCpu);
    });
    market.crowded_out[slot.offer] = WorkloadNameOf(snapshot.cluster(), dictionary[largest.cohort]);
  }
  return market;
}

NodeId Market::Open(Snapshot& snapshot, SlotId slot) const {
  return NodeTemplate{slots[slot].node, slots[slot].daemons}.AddCopyTo(snapshot);
}

}  // namespace plimsoll
