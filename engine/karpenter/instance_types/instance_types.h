#pragma once

#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <absl/container/node_hash_map.h>

#include <plimsoll/cloud/prices.h>
#include <plimsoll/engine/karpenter/instance_types/type_set.h>
#include <plimsoll/engine/karpenter/keys.h>
#include <plimsoll/engine/karpenter/requirements/requirements.h>

namespace plimsoll::karpenter {

// Where and how a machine is bought.
struct OfferingKey {
  Symbol zone;
  Symbol zone_id;  // May be none.
  Symbol capacity_type;
  Symbol reservation;  // None unless the capacity type is reserved.

  auto Fields() const { return std::tie(zone, zone_id, capacity_type, reservation); }
};

// One instance type, as a provider describes it to Karpenter.
struct TypeDescription {
  struct Offer {
    OfferingKey market;
    Price price;
    bool is_available = true;
    int free_instances = 0;  // Of a reservation.
  };

  Symbol name;
  // Its name and labels, and the zones and capacity types of all its offerings. See DescribeLabels.
  RequirementsId labels;
  AmountsId capacity;
  AmountsId allocatable;
  std::vector<Offer> offerings;
  bool is_exotic = false;  // Bare metal, or with GPUs or other accelerators.
};

// What a provider offers for one node class.
struct TypeList {
  std::vector<TypeDescription> types;
  // The well-known labels about which the source says nothing. Any other that a type lacks is
  // denied.
  std::vector<Symbol> unknown_labels;
};

// The instance types that a NodePool is offered, with what is known about them as bitsets.
class InstanceTypes {
 public:
  // The types that one market offers.
  struct Offerings {
    OfferingKey market;
    RequirementsId requirements;
    TypeSet offered;
    TypeSet available;
    IdVector<TypeId, Price> prices;
    int free_instances = 0;
  };
  using Usable = std::vector<const Offerings*>;

  // `table` and `keys` must outlive this object.
  InstanceTypes(TypeList list, RequirementTable& table, const Keys& keys);

  const TypeList& list() const { return list_; }
  std::size_t size() const { return list_.types.size(); }
  IdRange<TypeId> ids() const { return IdRange<TypeId>(size()); }
  const TypeDescription& operator[](TypeId type) const { return list_.types[type.index()]; }
  // None if no type has that name.
  TypeId Find(Symbol name) const { return by_name_.Has(name) ? by_name_[name] : TypeId(); }
  std::span<const Offerings> offerings() const { return offerings_; }

  // The types whose labels meet one requirement, or all of several. The references stay valid.
  const TypeSet& Meeting(Symbol key, const ValueSet& set) const;
  const TypeSet& Meeting(RequirementsId requirements) const { return Judge(requirements).meeting; }
  // Those of Meeting that have an available offering which the requirements allow.
  const TypeSet& Suiting(RequirementsId requirements) const { return Judge(requirements).suiting; }
  // The markets that the requirements allow.
  const Usable& UsableFor(RequirementsId requirements) const { return Judge(requirements).usable; }

  // The price of the type's cheapest available offering in those markets, or infinity.
  static double LeastPrice(TypeId type, const Usable& markets);
  // The types in order of LeastPrice, and then of name.
  std::vector<TypeId> CheapestFirst(const TypeSet& types, RequirementsId requirements) const;
  // The price of an offering, available or not. Absent if there is no such offering.
  std::optional<double> PriceOf(TypeId type, Symbol zone, Symbol capacity_type) const;

  // How many distinct values the types have for a label, counting no further than `enough`.
  int CountValues(Symbol key, std::span<const TypeId> types, int enough) const;
  // A key whose `minValues` the types do not satisfy, or none.
  Symbol UnmetMinValues(RequirementsId requirements, std::span<const TypeId> types) const;
  bool HasMinValues(RequirementsId requirements) const {
    return Judge(requirements).has_min_values;
  }

 private:
  struct Judgement {
    TypeSet meeting;
    TypeSet suiting;
    Usable usable;
    bool has_min_values = false;
  };

  const Judgement& Judge(RequirementsId requirements) const;
  bool IsDeniedIfMissing(Symbol key) const;

  TypeList list_;
  RequirementTable& table_;
  const Keys& keys_;
  IdVector<Symbol, TypeId> by_name_;
  std::vector<Offerings> offerings_;
  mutable absl::node_hash_map<Requirements::Entry, TypeSet> meeting_;
  mutable absl::node_hash_map<RequirementsId, Judgement> judgements_;
  mutable absl::node_hash_map<Usable, std::vector<TypeId>> cheapest_first_;
};

// The requirements that an offering in the market puts on a node.
RequirementsId RequirementsOf(const OfferingKey& market, RequirementTable& table, const Keys& keys);

// Sets `type.labels` from `labels`, and from the type's name and offerings. Also sets `is_exotic`.
void DescribeLabels(TypeDescription& type, Requirements labels, RequirementTable& table,
                    const Keys& keys);

}  // namespace plimsoll::karpenter
