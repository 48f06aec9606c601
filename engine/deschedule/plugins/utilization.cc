#include <algorithm>
#include <numeric>

#include <plimsoll/base/input_error.h>
#include <plimsoll/engine/deschedule/plugins/utilization.h>

namespace plimsoll::deschedule {
namespace {

// Stricter than the scheduler: PreferNoSchedule counts, and each taint needs a toleration to match.
bool ToleratesEvery(const Tolerations& tolerations, const Taints& taints) {
  return tolerations.size() >= taints.size() && std::ranges::all_of(taints, [&](const Taint& each) {
           return Tolerates(tolerations, each);
         });
}

// Saturates, since thousands of nodes may each state the largest amount that can be read.
std::int64_t CappedSum(std::int64_t left, std::int64_t right) {
  constexpr std::int64_t kMost = std::int64_t{1} << 62;
  return std::clamp(left + right, -kMost, kMost);
}

}  // namespace

void CheckThresholds(std::string_view field, const Repeated<kube::Percentage>& thresholds) {
  WithinField(field, [&] {
    if (thresholds.empty()) throw InputError("must name a resource");
    for (const kube::Percentage& each : thresholds) {
      if (each.value() < 0 || each.value() > 100) {
        throw InputError(each.key(), "must be from 0 to 100");
      }
    }
  });
}

Scope EvictableNamespaces(const kube::Selection& namespaces, Dictionary& dictionary) {
  if (!namespaces.include().empty()) {
    throw InputError("evictableNamespaces.include", "is not supported: use exclude");
  }
  return {namespaces, {}, dictionary};
}

void Utilization::AddBand(std::string_view name, double lower, double upper) {
  bands_.push_back({name, cycle_.dictionary().FindResource(name), lower, upper});
}

std::int64_t Utilization::Size(NodeId node, ResourceId resource) const {
  return AmountOf(cycle_.dictionary()[cycle_.snapshot().node(node).allocatable], resource);
}

double Utilization::Percent(NodeId node, ResourceId resource) const {
  const auto size = static_cast<double>(Size(node, resource));
  return size == 0 ? 0 : static_cast<double>(cycle_.fit().Usage(node, resource)) / size * 100;
}

double Utilization::MeanPercent(std::string_view name) const {
  const ResourceId resource = cycle_.dictionary().FindResource(name);
  double sum = 0;
  int count = 0;
  for (const NodeId node : cycle_.nodes()) {
    const Amounts& listed = cycle_.dictionary()[cycle_.snapshot().node(node).allocatable];
    if (std::ranges::count(listed, resource, &Amount::resource) == 0) continue;
    sum += Percent(node, resource);
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

bool Utilization::IsUnder(NodeId node) const {
  return std::ranges::all_of(
      bands_, [&](const Band& band) { return Percent(node, band.resource) <= band.lower; });
}

const Band* Utilization::Exceeded(NodeId node) const {
  const auto found = std::ranges::find_if(
      bands_, [&](const Band& band) { return Percent(node, band.resource) > band.upper; });
  return found == bands_.end() ? nullptr : &*found;
}

std::vector<ResourceId> Utilization::Tracked() const {
  std::vector<ResourceId> tracked = {kCpu, kMemory, kPodSlots};
  for (const Band& band : bands_) {
    if (std::ranges::count(tracked, band.resource) == 0) tracked.push_back(band.resource);
  }
  return tracked;
}

Utilization::Load Utilization::UsageOf(NodeId node) const {
  Load usage;
  for (const ResourceId resource : Tracked()) usage.push_back(cycle_.fit().Usage(node, resource));
  return usage;
}

Utilization::Load Utilization::CapOf(NodeId node) const {
  Load cap;
  for (const ResourceId resource : Tracked()) {
    const std::int64_t size = Size(node, resource);
    const auto band = std::ranges::find(bands_, resource, &Band::resource);
    cap.push_back(band == bands_.end()
                      ? size
                      : static_cast<std::int64_t>(band->upper * 0.01 * static_cast<double>(size)));
  }
  return cap;
}

Utilization::Load Utilization::RoomOn(const std::vector<NodeId>& nodes) const {
  Load room(Tracked().size());
  for (const NodeId node : nodes) {
    const Load cap = CapOf(node);
    const Load usage = UsageOf(node);
    for (std::size_t i = 0; i < room.size(); ++i) room[i] = CappedSum(room[i], cap[i] - usage[i]);
  }
  return room;
}

void Utilization::Evict(Move move) {
  // The real plugins add up millicores, bytes and pods, and so in effect sort by memory.
  IdVector<NodeId, std::int64_t> weights;
  for (const NodeId node : move.sources) {
    const Load usage = UsageOf(node);
    const std::int64_t weight =
        std::accumulate(usage.begin(), usage.end(), std::int64_t{0}, CappedSum);
    weights.Reach(node) = move.relieves ? -weight : weight;
  }
  std::ranges::stable_sort(move.sources, {}, [&](NodeId node) { return weights[node]; });

  std::vector<TaintsId> taints;
  for (const NodeId node : move.destinations) {
    const TaintsId its = cycle_.snapshot().node(node).taints;
    if (std::ranges::count(taints, its) == 0) taints.push_back(its);
  }
  Load room = RoomOn(move.destinations);
  for (const NodeId source : move.sources) EvictFrom(source, move, taints, room);
}

// A pod need not be small enough for the room, nor request the resource that is over.
void Utilization::EvictFrom(NodeId source, const Move& move, const std::vector<TaintsId>& taints,
                            Load& room) {
  const Dictionary& dictionary = cycle_.dictionary();
  const std::vector<ResourceId> tracked = Tracked();
  const Load cap = CapOf(source);
  Load usage = UsageOf(source);
  std::int64_t evicted = 0;
  const auto may_go_on = [&] {
    const bool is_within_caps = std::ranges::equal(usage, cap, std::less_equal());
    return std::ranges::min(room) > 0 && !(move.relieves && is_within_caps) &&
           evicted != move.most_per_node;
  };
  if (!may_go_on()) return;

  PodList pods = cycle_.snapshot().PodsOn(source);
  std::erase_if(pods, [&](PodId pod) { return !cycle_.PassesFilter(pod); });
  cycle_.facts().SortForEviction(pods);
  const std::string reason = move.reason(source);
  for (const PodId pod : pods) {
    const Tolerations& tolerations = dictionary[cycle_.snapshot().shape(pod).tolerations];
    const auto tolerates = [&](TaintsId id) { return ToleratesEvery(tolerations, dictionary[id]); };
    if (!move.may_take(pod) || std::ranges::none_of(taints, tolerates) ||
        !cycle_.PassesPreEvictionFilter(pod) || !cycle_.Evict(pod, reason)) {
      continue;
    }
    ++evicted;
    for (std::size_t i = 0; i < tracked.size(); ++i) {
      const std::int64_t request =
          AmountOf(dictionary[cycle_.facts().Of(pod).requests], tracked[i]);
      usage[i] -= request;
      room[i] -= request;
    }
    if (!may_go_on()) return;
  }
}

}  // namespace plimsoll::deschedule
