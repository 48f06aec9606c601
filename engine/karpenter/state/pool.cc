#include <iterator>

#include <plimsoll/engine/karpenter/state/pool.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/scheduler.go.
namespace plimsoll::karpenter {
namespace {

// The types of the pool for which the DaemonSet counts.
TypeSet TypesThatRun(Daemon& daemon, const Pool& pool, RequirementTable& table,
                     const Rules& rules) {
  const Dictionary& dictionary = table.dictionary();
  TypeSet types(pool.offered->size());
  if (FirstRepelling(dictionary[pool.spec.taints], dictionary[daemon.tolerations]) != nullptr)
    return types;

  const auto suited = [&] {
    const RequirementsId first = daemon.alternatives.front();
    if (!table.Admits(pool.requirements, first, Unset::kIsOpen))
      return TypeSet(pool.offered->size());
    return rules.has_overhead_for_each_type ? pool.offered->Meeting(first) : pool.types;
  };
  TypeSet of_first = suited();
  pool.types.ForEach([&](TypeId type) {
    while (!of_first.Contains(type) && daemon.alternatives.size() > 1 &&
           rules.tries_later_daemon_terms) {
      daemon.alternatives.erase(daemon.alternatives.begin());
      of_first = suited();
    }
    if (of_first.Contains(type)) types.Insert(type);
  });
  return types;
}

}  // namespace

void SetOverhead(Pool& pool, std::span<Daemon> daemons, RequirementTable& table,
                 const Rules& rules) {
  const Dictionary& dictionary = table.dictionary();
  const InstanceTypes& offered = *pool.offered;
  pool.room.resize(dictionary.resource_count(), IdVector<TypeId, std::int64_t>(offered.size()));
  for (const TypeId type : offered.ids()) {
    for (const auto& [resource, value] : dictionary[offered[type].allocatable])
      pool.room[resource][type] = value;
  }
  for (Daemon& daemon : daemons) {
    const TypeSet types = TypesThatRun(daemon, pool, table, rules);
    for (const Amount& request : daemon.traits->requests)
      types.ForEach([&](TypeId type) { pool.room[request.resource][type] -= request.value; });
    if (!daemon.traits->ports.empty() && rules.reserves_daemon_ports)
      pool.daemons_with_ports.emplace_back(daemon.traits, types);
  }
  pool.roomy = pool.types;
  for (const auto& column : pool.room)
    pool.roomy.KeepIf([&](TypeId type) { return column[type] >= 0; });
  for (const auto& column : pool.room) pool.by_room.Add(TypesByRoom(column, pool.roomy));
}

const std::vector<Symbol>& Pool::DomainsOf(Symbol key, RequirementTable& table) const {
  const auto [entry, is_new] = domains.try_emplace(key);
  if (!is_new) return entry->second;
  const ValueSet* own = table[table.Add(spec.requirements, table.Of(spec.labels))].Find(key);
  std::vector<Symbol> values;
  if (own != nullptr && !own->is_open) values = own->values;
  for (const TypeId type : offered->ids()) {
    const ValueSet* of_type = table[(*offered)[type].labels].Find(key);
    if (of_type == nullptr) continue;
    std::ranges::copy_if(of_type->values, std::back_inserter(values), [&](Symbol value) {
      return own == nullptr || Has(table.dictionary(), *own, value);
    });
  }
  return entry->second = ValueSet::OfAll(std::move(values)).values;
}

}  // namespace plimsoll::karpenter
