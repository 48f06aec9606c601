#include <limits>
#include <span>
#include <utility>

#include <plimsoll/engine/karpenter/provisioning/open_claim.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/nodeclaim.go.
namespace plimsoll::karpenter {
namespace {

// Lowers each `minValues` to the number of values that the types have.
RequirementsId WithMinValuesLowered(RequirementsId id, const InstanceTypes& offered,
                                    std::span<const TypeId> types, RequirementTable& table) {
  Requirements requirements = table[id];
  for (auto& [key, set] : requirements.entries) {
    if (set.min_values > 0) set.min_values = offered.CountValues(key, types, set.min_values);
  }
  return table.Intern(std::move(requirements));
}

}  // namespace

OpenClaim::OpenClaim(const Pool& pool, HostId host, const TypeSet& types)
    : pool_(&pool),
      host_(host),
      requirements_(pool.requirements),
      types_(types),
      requested_(pool.room.size()) {}

FitStatus OpenClaim::NarrowTypes(const Placement& placement, RequirementsId& requirements,
                                 TypeSet& types) const {
  using enum FitStatus::Type;
  Context& context = placement.state.context();
  const InstanceTypes& offered = *pool_->offered;
  const auto refusal = [&](FitStatus::Type type, Symbol key = {}) {
    return FitStatus{type, key, requirements, placement.demand.requirements};
  };

  if ((types &= offered.Meeting(requirements)).empty()) return refusal(kLabels);
  if ((types &= offered.Suiting(requirements)).empty()) return refusal(kOffering);
  types &= pool_->roomy;
  for (const Amount& request : placement.traits.requests) {
    if (!requested_.Has(request.resource)) return refusal(kResources);
    types &=
        pool_->by_room[request.resource].WithAtLeast(requested_[request.resource] + request.value);
  }
  if (types.empty()) return refusal(kResources);

  if (const std::span<const HostPort> ports = placement.traits.ports; !ports.empty()) {
    for (const auto& [daemon, its_types] : pool_->daemons_with_ports) {
      if (PortsClash(context.dictionary, ports, daemon->ports)) types -= its_types;
    }
    if (types.empty() || PortsClash(context.dictionary, ports, ports_)) return refusal(kPorts);
  }

  if (!offered.HasMinValues(requirements)) return {};
  const std::vector<TypeId> left = types.ToVector();
  if (pods_.empty() && context.options.RelaxesMinValues())
    requirements = WithMinValuesLowered(requirements, offered, left, context.table);
  const Symbol unmet = offered.UnmetMinValues(requirements, left);
  return unmet ? refusal(kMinValues, unmet) : FitStatus();
}

std::optional<std::vector<Symbol>> OpenClaim::ReservationsFor(RequirementsId requirements,
                                                              const TypeSet& types,
                                                              const FreeInstances& free) const {
  std::vector<Symbol> held;
  bool could_use_one = !reservations_.empty();
  for (const InstanceTypes::Offerings* each : pool_->offered->UsableFor(requirements)) {
    const Symbol id = each->market.reservation;
    if (!id || !each->available.Meets(types)) continue;
    could_use_one = true;
    if (free.at(id) > 0 || std::ranges::count(reservations_, id) > 0) held.push_back(id);
  }
  if (held.empty() && could_use_one) return std::nullopt;
  return held;
}

void OpenClaim::Add(const Placement& placement, RequirementsId requirements, TypeSet types) {
  requirements_ = requirements;
  types_ = std::move(types);
  pods_.push_back(placement.pod);
  ports_.insert(ports_.end(), placement.traits.ports.begin(), placement.traits.ports.end());
  most_room_.resize(requested_.size(), std::numeric_limits<std::int64_t>::max());
  for (const Amount& request : placement.traits.requests) {
    const std::int64_t most = pool_->by_room[request.resource].MostAmong(types_);
    most_room_[request.resource] = most - (requested_[request.resource] += request.value);
  }
}

FitStatus OpenClaim::TryAdd(const Placement& placement, FreeInstances& free) {
  const Dictionary& dictionary = placement.state.context().dictionary;
  if (!ToleratesAll(dictionary[placement.demand.tolerations], dictionary[pool_->spec.taints]))
    return {FitStatus::Type::kTaint};

  FitStatus refusal;
  for (const RequirementsId volumes : placement.volume_alternatives) {
    RequirementsId requirements = requirements_;
    refusal = placement.Narrow(host_, Unset::kIsOpen, volumes, requirements);
    if (refusal) continue;
    TypeSet types = types_;
    refusal = NarrowTypes(placement, requirements, types);
    if (refusal) continue;
    std::optional<std::vector<Symbol>> held = ReservationsFor(requirements, types, free);
    if (!held) {
      refusal = {FitStatus::Type::kReserved};
      continue;
    }

    for (const Symbol id : reservations_) ++free[id];
    reservations_ = std::move(*held);
    for (const Symbol id : reservations_) --free[id];
    Add(placement, requirements, std::move(types));
    break;
  }
  return refusal;
}

}  // namespace plimsoll::karpenter
