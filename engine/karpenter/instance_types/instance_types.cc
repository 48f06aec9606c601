#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include <plimsoll/engine/karpenter/instance_types/instance_types.h>

// Follows karpenter/pkg/cloudprovider/types.go.
namespace plimsoll::karpenter {

RequirementsId RequirementsOf(const OfferingKey& market, RequirementTable& table,
                              const Keys& keys) {
  Requirements requirements;
  table.Narrow(requirements, symbols::kZone, ValueSet::Of(market.zone));
  table.Narrow(requirements, keys.capacity_type, ValueSet::Of(market.capacity_type));
  if (market.zone_id) table.Narrow(requirements, keys.zone_id, ValueSet::Of(market.zone_id));
  table.Narrow(requirements, keys.reservation,
               market.reservation ? ValueSet::Of(market.reservation) : ValueSet());
  return table.Intern(std::move(requirements));
}

void DescribeLabels(TypeDescription& type, Requirements labels, RequirementTable& table,
                    const Keys& keys) {
  const auto add_all = [&](Symbol key, Symbol OfferingKey::* part) {
    std::vector<Symbol> values;
    for (const TypeDescription::Offer& each : type.offerings) {
      if (each.market.*part) values.push_back(each.market.*part);
    }
    if (!values.empty()) table.Narrow(labels, key, ValueSet::OfAll(std::move(values)));
  };
  add_all(symbols::kZone, &OfferingKey::zone);
  add_all(keys.zone_id, &OfferingKey::zone_id);
  add_all(keys.capacity_type, &OfferingKey::capacity_type);
  add_all(keys.reservation, &OfferingKey::reservation);
  table.Narrow(labels, symbols::kInstanceType, ValueSet::Of(type.name));

  constexpr auto kAccelerators =
      std::to_array<std::string_view>({"nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron",
                                       "aws.amazon.com/neuroncore", "habana.ai/gaudi"});
  const Dictionary& dictionary = table.dictionary();
  const ValueSet* size = labels.Find(dictionary.Find("karpenter.k8s.aws/instance-size"));
  type.is_exotic =
      dictionary[size != nullptr ? size->OnlyValue() : type.name].find("metal") !=
          std::string_view::npos ||
      std::ranges::any_of(dictionary[type.capacity], [&](const Amount& each) {
        return each.value > 0 && std::ranges::count(kAccelerators, dictionary[each.resource]) > 0;
      });
  type.labels = table.Intern(std::move(labels));
}

InstanceTypes::InstanceTypes(TypeList list, RequirementTable& table, const Keys& keys)
    : list_(std::move(list)), table_(table), keys_(keys) {
  std::ranges::sort(list_.types, {},
                    [&](const TypeDescription& each) { return table.dictionary()[each.name]; });
  for (const TypeId type : ids()) {
    by_name_.Reach((*this)[type].name) = type;
    for (const TypeDescription::Offer& offer : (*this)[type].offerings) {
      auto same = std::ranges::find_if(
          offerings_, [&](const Offerings& each) { return each.market == offer.market; });
      if (same == offerings_.end()) {
        same = offerings_.insert(
            same, {offer.market, RequirementsOf(offer.market, table, keys), TypeSet(size()),
                   TypeSet(size()), IdVector<TypeId, Price>(size()), offer.free_instances});
      }
      same->offered.Insert(type);
      if (offer.is_available) same->available.Insert(type);
      same->prices[type] = offer.price;
    }
  }
}

bool InstanceTypes::IsDeniedIfMissing(Symbol key) const {
  return table_.IsWellKnown(key) && key != keys_.pool && key != keys_.zone_id &&
         !table_.dictionary()[key].starts_with("karpenter.k8s.aws/placement-group-") &&
         std::ranges::count(list_.unknown_labels, key) == 0;
}

const TypeSet& InstanceTypes::Meeting(Symbol key, const ValueSet& set) const {
  const auto [entry, is_new] = meeting_.try_emplace({key, set}, size());
  if (!is_new) return entry->second;
  const bool meets_if_missing = set.IsLenient() || !IsDeniedIfMissing(key);
  for (const TypeId type : ids()) {
    const ValueSet* own = table_[(*this)[type].labels].Find(key);
    if (own != nullptr ? Meet(table_.dictionary(), *own, set) : meets_if_missing)
      entry->second.Insert(type);
  }
  return entry->second;
}

const InstanceTypes::Judgement& InstanceTypes::Judge(RequirementsId requirements) const {
  const auto [entry, is_new] = judgements_.try_emplace(requirements);
  Judgement& judgement = entry->second;
  if (!is_new) return judgement;

  judgement.meeting = Meeting(keys_.pool, ValueSet::Everything());
  for (const auto& [key, set] : table_[requirements].entries) {
    if (key != symbols::kHostname) judgement.meeting &= Meeting(key, set);
    judgement.has_min_values |= set.min_values > 0;
  }
  judgement.suiting = TypeSet(size());
  for (const Offerings& each : offerings_) {
    if (!table_.Admits(requirements, each.requirements, Unset::kIsOpen)) continue;
    judgement.usable.push_back(&each);
    judgement.suiting |= each.available;
  }
  judgement.suiting &= judgement.meeting;
  return judgement;
}

double InstanceTypes::LeastPrice(TypeId type, const Usable& markets) {
  double least = std::numeric_limits<double>::infinity();
  for (const Offerings* each : markets) {
    if (each->available.Contains(type)) least = std::min(least, each->prices[type].hourly);
  }
  return least;
}

std::vector<TypeId> InstanceTypes::CheapestFirst(const TypeSet& types,
                                                 RequirementsId requirements) const {
  const Usable& markets = UsableFor(requirements);
  std::vector<TypeId>& all = cheapest_first_[markets];
  if (all.empty()) {
    std::vector<std::pair<double, TypeId>> priced;
    priced.reserve(size());
    for (const TypeId type : ids()) priced.emplace_back(LeastPrice(type, markets), type);
    std::ranges::sort(priced);
    for (const auto& [price, type] : priced) all.push_back(type);
  }
  std::vector<TypeId> ordered = all;
  std::erase_if(ordered, [&](TypeId type) { return !types.Contains(type); });
  return ordered;
}

std::optional<double> InstanceTypes::PriceOf(TypeId type, Symbol zone, Symbol capacity_type) const {
  for (const Offerings& each : offerings_) {
    if (type && each.market.zone == zone && each.market.capacity_type == capacity_type &&
        each.offered.Contains(type))
      return each.prices[type].hourly;
  }
  return std::nullopt;
}

int InstanceTypes::CountValues(Symbol key, std::span<const TypeId> types, int enough) const {
  std::vector<Symbol> seen;
  for (const TypeId type : types) {
    const ValueSet* own = table_[(*this)[type].labels].Find(key);
    if (own == nullptr) continue;
    for (const Symbol value : own->values) {
      if (std::ranges::count(seen, value) == 0) seen.push_back(value);
    }
    if (std::ssize(seen) >= enough) return enough;
  }
  return static_cast<int>(seen.size());
}

Symbol InstanceTypes::UnmetMinValues(RequirementsId requirements,
                                     std::span<const TypeId> types) const {
  for (const auto& [key, set] : table_[requirements].entries) {
    if (set.min_values > 0 && CountValues(key, types, set.min_values) < set.min_values) return key;
  }
  return {};
}

}  // namespace plimsoll::karpenter
