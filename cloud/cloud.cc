#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/cloud.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {

void CheckNodeLimit(const Snapshot& snapshot, int count) {
  std::int64_t total = count;
  for (const NodeGroup& pool : snapshot.cluster().groups) total += pool.size;
  if (std::cmp_greater(total, limits::kNodes)) {
    throw InputError("the cluster would grow past the limit of " + Counted(limits::kNodes, "node"));
  }
}

Cloud::Cloud(Snapshot& snapshot, const Rates& rates) : snapshot_(snapshot), rates_(rates) {
  booting_->resize(snapshot.cluster().groups.size());
}

Offering Cloud::OfferingOf(const Node& node) const {
  return {node, ZoneOf(snapshot_.dictionary(), node), PriceOf(snapshot_.cluster(), node, rates_)};
}

bool Cloud::IsSoldOut(NodeGroupId pool) const {
  return std::ranges::count(*outages_, pool, &Outage::pool) > 0;
}

bool Cloud::IsDown(const Node& node) const {
  return std::ranges::any_of(*outages_, [&](const Outage& outage) {
    return outage.nodes && Matches(snapshot_.dictionary(), *outage.nodes, node);
  });
}

bool Cloud::CanLaunch(const Offering& offering) const {
  const auto covers = [&](const Outage& outage) {
    return outage.offerings && Matches(snapshot_.dictionary(), *outage.offerings, offering.node);
  };
  return !IsSoldOut(offering.node.group) && !IsDown(offering.node) &&
         std::ranges::none_of(*outages_, covers);
}

void Cloud::EndOutage(const Outage& outage) {
  const auto found = std::ranges::find(*outages_, outage);
  if (found != outages_->end()) outages_->erase(found);
}

MachineId Cloud::Launch(const Offering& offering, Time now) {
  if (!CanLaunch(offering)) return {};
  const NodeGroupId pool = offering.node.group;
  std::vector<Machine>& booting = (*booting_)[pool];
  const int size = snapshot_.group(pool).size;
  if (snapshot_.CountMembers(pool) + std::ssize(booting) >= size) {
    CheckNodeLimit(snapshot_, 1);
    snapshot_.Resize(pool, size + 1);
  }
  booting.push_back({MachineId(launch_count_++), offering, now + timing_.boot});
  return booting.back().id;
}

void Cloud::Cancel(MachineId id) {
  cancelled_->Insert(id);
  for (std::vector<Machine>& machines : *booting_) {
    std::erase_if(machines, [id](const Machine& machine) { return machine.id == id; });
  }
}

void Cloud::CancelAll(NodeGroupId pool) {
  for (const Machine& machine : std::exchange((*booting_)[pool], {}))
    cancelled_->Insert(machine.id);
}

bool Cloud::IsBooting(MachineId id) const {
  return std::ranges::any_of(*booting_, [id](const std::vector<Machine>& machines) {
    return std::ranges::count(machines, id, &Machine::id) > 0;
  });
}

Time Cloud::NextReady() const {
  Time next = kNever;
  for (const std::vector<Machine>& machines : *booting_) {
    if (!machines.empty()) next = std::min(next, machines.front().ready);
  }
  return next;
}

Symbol Cloud::NextName(const NodeGroup& pool) {
  std::string stem = pool.name;
  std::ranges::replace(stem, '/', '-');
  while (true) {
    // Skip any name that occurs in the input, since a pod may still refer to a deleted node.
    const std::string name = fmt::format("{}{}{}", stem, kGeneratedInfix, ++last_serial_);
    if (!snapshot_.dictionary().Find(name)) return snapshot_.dictionary().Intern(name);
  }
}

std::vector<NodeId> Cloud::JoinBooted(Time now) {
  std::vector<NodeId> joined;
  for (std::vector<Machine>& machines : *booting_) {
    auto machine = machines.begin();
    for (; machine != machines.end() && machine->ready <= now; ++machine) {
      Node node = machine->offering.node;
      node.name = node.hostname = NextName(snapshot_.group(node.group));
      node.created = now;
      node.conditions = ReadyConditions(snapshot_.dictionary(), true, now);
      joined.push_back(snapshot_.AddNode(node));
    }
    machines.erase(machines.begin(), machine);
  }
  return joined;
}

void Cloud::Terminate(NodeId node) {
  if (const NodeGroupId id = snapshot_.node(node).group) {
    const NodeGroup& pool = snapshot_.group(id);
    // A node group at its minimum size keeps that size, so the cloud replaces the machine.
    const bool is_replaced =
        pool.type == NodeGroup::Type::kNodeGroup && pool.size == pool.min_size && !pool.deleted;
    if (!is_replaced) snapshot_.Resize(id, pool.size - 1);
  }
  EraseNodeClaimOf(snapshot_, node);
  snapshot_.RemoveNode(node);
}

}  // namespace plimsoll
