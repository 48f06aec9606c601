#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/engine/karpenter/input/overlays.h>

// Follows karpenter/pkg/controllers/nodeoverlay/controller.go and store.go.
namespace plimsoll::karpenter {
namespace {

struct Overlay {
  std::string_view name;
  const kube::NodeOverlay::Spec* spec;
  RequirementsId requirements;
  Amounts capacity;
};

// An offering that an overlay applies to.
struct OverlayTarget {
  TypeDescription* type;
  TypeDescription::Offer* offer;
};

// `text` is a price, or a change with a sign: "+0.1" or "-20%".
std::optional<double> OverlaidPrice(std::string_view text, double price) {
  const bool is_change = text.starts_with('+') || text.starts_with('-');
  const bool is_share = is_change && text.ends_with('%');
  const std::optional<double> size = ParseNumber(
      text.substr(is_change ? 1 : 0, text.size() - (is_change ? 1 : 0) - (is_share ? 1 : 0)));
  if (!size || !is_change) return size;
  const double change = text.starts_with('-') ? -*size : *size;
  return std::max(0.0, is_share ? price * (1 + (change / 100)) : price + change);
}

const std::string& PriceTextOf(const kube::NodeOverlay::Spec& spec) {
  return spec.has_price() ? spec.price() : spec.price_adjustment();
}

Overlay CompileOverlay(const Object& object, RequirementTable& table, Dictionary& dictionary) {
  const kube::NodeOverlay::Spec& spec = object.As<kube::NodeOverlay>().spec();
  if (spec.has_price() && spec.has_price_adjustment())
    throw InputError("price and priceAdjustment must not both be set");
  if (const std::string& text = PriceTextOf(spec); !text.empty() && !OverlaidPrice(text, 1))
    throw InputError(spec.has_price() ? "price" : "priceAdjustment",
                     Quoted(text) + " is not a price, or a change such as -20%");
  return {object.metadata->name(), &spec,
          CompileRequirements(spec.requirements(), table, dictionary),
          CompileAmounts(ToQuantities(spec.capacity()), dictionary)};
}

class OverlayApplier {
 public:
  OverlayApplier(Dictionary& dictionary, RequirementTable& table, const Keys& keys)
      : dictionary_(dictionary), table_(table), keys_(keys) {}

  // Returns false, and changes nothing, if the overlay conflicts with an earlier one.
  bool Apply(const Overlay& overlay, std::span<PoolTypes> views) {
    const std::vector<OverlayTarget> targets = TargetsOf(overlay, views);
    if (std::ranges::any_of(targets,
                            [&](const OverlayTarget& each) { return Conflicts(overlay, each); }))
      return false;
    for (const auto& [type, offer] : targets) {
      const std::string& price = PriceTextOf(*overlay.spec);
      if (!price.empty() && last_to_price_.insert_or_assign(offer, &overlay).second)
        offer->price.hourly = OverlaidPrice(price, offer->price.hourly).value_or(0);
      if (overlay.capacity.empty()) continue;
      last_to_size_[type] = &overlay;
      for (const Amount& amount : overlay.capacity) {
        if (sized_.emplace(type, amount.resource).second) SetCapacity(*type, amount);
      }
    }
    return true;
  }

 private:
  std::vector<OverlayTarget> TargetsOf(const Overlay& overlay, std::span<PoolTypes> views) {
    std::vector<OverlayTarget> targets;
    for (auto& [pool, list] : views) {
      const RequirementsId of_pool =
          table_.Add(table_.Of(pool->labels), table_.Of(keys_.pool, ValueSet::Of(pool->name)));
      for (TypeDescription& type : list.types) {
        if (!table_.Admits(table_.Add(type.labels, of_pool), overlay.requirements,
                           Unset::kIsMissing))
          continue;
        for (TypeDescription::Offer& offer : type.offerings) {
          if (table_.Admits(overlay.requirements, RequirementsOf(offer.market, table_, keys_),
                            Unset::kIsOpen))
            targets.push_back({&type, &offer});
        }
      }
    }
    return targets;
  }

  bool Conflicts(const Overlay& overlay, const OverlayTarget& target) const {
    const auto rival_in = [&](const auto& last, auto* key) -> const Overlay* {
      const auto found = last.find(key);
      return found != last.end() && found->second->spec->weight() == overlay.spec->weight()
                 ? found->second
                 : nullptr;
    };
    if (!PriceTextOf(*overlay.spec).empty() && rival_in(last_to_price_, target.offer) != nullptr)
      return true;
    const Overlay* rival = rival_in(last_to_size_, target.type);
    return rival != nullptr && std::ranges::any_of(overlay.capacity, [&](const Amount& each) {
             return std::ranges::count(rival->capacity, each.resource, &Amount::resource) > 0;
           });
  }

  void SetCapacity(TypeDescription& type, Amount amount) {
    Amounts capacity = dictionary_[type.capacity];
    Amounts allocatable = dictionary_[type.allocatable];
    SetAmount(capacity, amount);
    SetAmount(allocatable, amount);
    if (dictionary_[amount.resource].starts_with("hugepages-"))
      SetAmount(allocatable, {kMemory, std::max<std::int64_t>(
                                           0, AmountOf(allocatable, kMemory) - amount.value)});
    type.capacity = dictionary_.Intern(std::move(capacity));
    type.allocatable = dictionary_.Intern(std::move(allocatable));
  }

  Dictionary& dictionary_;
  RequirementTable& table_;
  const Keys& keys_;
  std::map<const TypeDescription::Offer*, const Overlay*> last_to_price_;
  std::map<const TypeDescription*, const Overlay*> last_to_size_;
  std::set<std::pair<const TypeDescription*, ResourceId>> sized_;
};

}  // namespace

void ApplyOverlays(Snapshot& snapshot, RequirementTable& table, const Keys& keys,
                   std::span<PoolTypes> views) {
  std::vector<Overlay> overlays;
  for (const Object* object : snapshot.objects().OfKind(Kind::kNodeOverlay)) {
    const auto compile = [&] { return CompileOverlay(*object, table, snapshot.dictionary()); };
    overlays.push_back(
        snapshot.cluster().WithinObject(*object, [&] { return WithinField("spec", compile); }));
  }
  std::ranges::sort(overlays, std::greater(),
                    [](const Overlay& each) { return std::pair(each.spec->weight(), each.name); });

  OverlayApplier applier(snapshot.dictionary(), table, keys);
  for (const Overlay& overlay : overlays) {
    if (applier.Apply(overlay, views)) continue;
    snapshot.notes().Warn(fmt::format(
        "NodeOverlay {} conflicts with another of the same weight, so Karpenter leaves it out.",
        overlay.name));
  }
}

}  // namespace plimsoll::karpenter
