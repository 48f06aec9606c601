#include <algorithm>
#include <utility>

#include <plimsoll/engine/karpenter/provisioning/placement.h>

// Follows CanAdd in karpenter/pkg/controllers/provisioning/scheduling/existingnode.go and
// nodeclaim.go.
namespace plimsoll::karpenter {

FitStatus Placement::Narrow(HostId host, Unset unset, RequirementsId volumes,
                            RequirementsId& requirements) const {
  using enum FitStatus::Type;
  RequirementTable& table = state.context().table;
  for (const auto& [type, want] :
       {std::pair(kRequirement, demand.requirements), std::pair(kVolume, volumes)}) {
    if (want == kNoRequirements) continue;
    if (NamesHostname(table, want)) requirements = state.WithHostname(requirements, host);
    if (const Symbol key = table.ConflictOf(requirements, want, unset))
      return {type, key, requirements, want};
    requirements = table.Add(requirements, want);
  }

  // Every constraint chooses among the same domains, unaware of the others' choices.
  const RequirementsId strict = state.context().rules.keeps_volumes_out_of_spread
                                    ? demand.strict
                                    : table.Add(demand.strict, volumes);
  RequirementsId narrowed = requirements;
  for (const Topology::Constraint& each : constraints) {
    const Symbol key = each.group->rule.key;
    const FitStatus refusal{
        .type = kTopology, .key = key, .have = requirements, .rule = each.group->id};
    if (key == symbols::kHostname) {
      if (!Topology::Allows(each, host)) return refusal;
      continue;
    }
    const ValueSet domains =
        topology.DomainsFor(each, table[requirements].Find(key), table[strict].Find(key),
                            Lottery(state.context().lottery.TicketOf(pod)));
    if (domains.IsEmpty()) return refusal;
    narrowed = table.Add(narrowed, table.Of(key, domains));
  }
  if (const Symbol key =
          narrowed == requirements ? Symbol() : table.ConflictOf(requirements, narrowed, unset)) {
    const auto culprit = std::ranges::find(
        constraints, key, [&](const auto& each) { return table.CurrentKey(each.group->rule.key); });
    return {.type = kTopology, .key = key, .have = requirements, .rule = culprit->group->id};
  }
  requirements = narrowed;
  return {};
}

}  // namespace plimsoll::karpenter
