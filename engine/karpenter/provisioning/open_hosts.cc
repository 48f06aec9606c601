#include <algorithm>
#include <iterator>
#include <utility>

#include <plimsoll/base/limits.h>
#include <plimsoll/engine/karpenter/provisioning/open_hosts.h>

// Follows karpenter/pkg/controllers/provisioning/scheduling/existingnode.go.
namespace plimsoll::karpenter {
namespace {

bool HasRoom(const std::int64_t* room, const Amounts& requests) {
  return std::ranges::all_of(
      requests, [room](const Amount& each) { return each.value <= room[each.resource.index()]; });
}

}  // namespace

OpenHosts::OpenHosts(const ClusterState& state, std::span<const PodId> pods,
                     std::span<const HostId> leaving)
    : state_(state), context_(state.context()), refused_in_(state.host_class_count()) {
  // In a packed cluster few hosts have room for even the least that any of the pods requests.
  CpuAndMemory least{limits::kAmount, limits::kAmount};
  for (const PodId pod : pods) {
    const CpuAndMemory size = CpuAndMemoryOf(context_.pods.TraitsOf(pod).requests);
    least = {std::min(least.cpu, size.cpu), std::min(least.memory, size.memory)};
  }
  open_.reserve(state.hosts().size());
  for (const HostId id : state.hosts().ids()) {
    const std::span<const std::int64_t> room = state.RoomOn(id);
    if (room[kCpu.index()] >= least.cpu && room[kMemory.index()] >= least.memory &&
        state[id].takes_pods)
      open_.push_back({id, state[id].host_class, room.data()});
  }
  for (const HostId id : leaving) {
    const auto found = std::ranges::lower_bound(open_, id, {}, &Open::host);
    if (found != open_.end() && found->host == id) open_.erase(found);
  }
}

// Returns the host's requirements with the pod's, or nothing if its taints or labels refuse the
// pod.
std::optional<RequirementsId> OpenHosts::Narrow(const Placement& placement, const Open& open,
                                                RequirementsId had) {
  const Dictionary& dictionary = context_.dictionary;
  bool depends_on_host = false;
  if (ToleratesAll(dictionary[placement.demand.tolerations],
                   dictionary[state_[open.host].taints])) {
    for (const RequirementsId volumes : placement.volume_alternatives) {
      RequirementsId requirements = had;
      const FitStatus refusal =
          placement.Narrow(open.host, Unset::kIsMissing, volumes, requirements);
      if (!refusal) return requirements;
      depends_on_host |= refusal.key == symbols::kHostname;
    }
  }
  if (!depends_on_host) refused_in_[open.host_class] = attempt_;
  return std::nullopt;
}

std::optional<OpenHosts::Joined> OpenHosts::TryJoin(const Placement& placement, Open& open) {
  const Host& host = state_[open.host];
  const PodTraits& traits = placement.traits;
  Use* const use = open.use;
  const std::optional<RequirementsId> requirements =
      Narrow(placement, open, use != nullptr ? use->requirements : context_.table.Of(host.labels));
  if (!requirements ||
      PortsClash(context_.dictionary, traits.ports, use != nullptr ? use->ports : host.ports))
    return std::nullopt;
  std::vector<Attachment> attachments = use != nullptr ? use->attachments : host.attachments;
  if (traits.has_claims) {
    const Snapshot& snapshot = context_.snapshot;
    AddAttachments(snapshot.cluster(), snapshot.pod(placement.pod), attachments);
    if (host.node &&
        ExceedsLimits(attachments, context_.dictionary[snapshot.node(host.node).drivers]))
      return std::nullopt;
  }

  if (use == nullptr) {
    const std::span<const std::int64_t> room = state_.RoomOn(open.host);
    Use& first = uses_.emplace_back(Use{.room = {room.begin(), room.end()}, .ports = host.ports});
    open = {open.host, refused_in_.Add(0), first.room.data(), &first};
  }
  open.use->requirements = *requirements;
  for (const auto& [resource, value] : traits.requests) open.use->room[resource.index()] -= value;
  std::ranges::copy(traits.ports, std::back_inserter(open.use->ports));
  open.use->attachments = std::move(attachments);
  return Joined{open.host, *requirements};
}

std::optional<OpenHosts::Joined> OpenHosts::Join(const Placement& placement, bool avoids_fresh) {
  ++attempt_;
  for (Open& open : open_) {
    if (refused_in_[open.host_class] == attempt_ ||
        !HasRoom(open.room, placement.traits.requests) ||
        (avoids_fresh && state_.IsFresh(open.host) && state_[open.host].pool->IsUsable()))
      continue;
    if (const std::optional<Joined> joined = TryJoin(placement, open)) return joined;
  }
  return std::nullopt;
}

}  // namespace plimsoll::karpenter
