#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/engine/descheduler/node_fit.h>
#include <plimsoll/engine/descheduler/plugins/utilization.h>
#include <plimsoll/engine/descheduler/pod_facts.h>

// Follows descheduler/pkg/framework/plugins/nodeutilization/nodeutilization.go.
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

void Utilization::GoByUsage() {
  goes_by_usage_ = true;
  for (const NodeId node : cycle_.nodes()) {
    CpuAndMemory& total = measured_.Reach(node);
    for (const PodId pod : cycle_.snapshot().PodsOn(node)) {
      total.cpu = CappedSum(total.cpu, UsedBy(pod, kCpu));
      total.memory = CappedSum(total.memory, UsedBy(pod, kMemory));
    }
  }
}

std::int64_t Utilization::UsedOn(NodeId node, ResourceId resource) const {
  if (goes_by_usage_ && resource == kCpu) return measured_[node].cpu;
  if (goes_by_usage_ && resource == kMemory) return measured_[node].memory;
  return cycle_.fit().Usage(node, resource);
}

std::int64_t Utilization::UsedBy(PodId pod, ResourceId resource) const {
  const std::int64_t request =
      AmountOf(cycle_.dictionary()[cycle_.facts().Of(pod).requests], resource);
  if (!goes_by_usage_ || (resource != kCpu && resource != kMemory)) return request;
  return PresentUsageOf(cycle_.snapshot().cluster(), pod, resource).value_or(request);
}

void Utilization::AddBand(std::string_view name, double lower, double upper) {
  bands_.push_back({name, cycle_.dictionary().FindResource(name), lower, upper});
}

std::int64_t Utilization::Size(NodeId node, ResourceId resource) const {
  return AmountOf(cycle_.dictionary()[cycle_.snapshot().node(node).allocatable], resource);
}

double Utilization::Percent(NodeId node, ResourceId resource) const {
  const auto size = static_cast<double>(Size(node, resource));
  return size == 0 ? 0 : static_cast<double>(UsedOn(node, resource)) / size * 100;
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

std::string Utilization::NoNodeUnderText() const {
  const auto excess = [&](NodeId node) {
    double points = 0;
    for (const Band& band : bands_)
      points += std::max(0.0, Percent(node, band.resource) - band.lower);
    return points;
  };
  const NodeId nearest = std::ranges::min(cycle_.nodes().ToVector(), {}, excess);
  const std::string name = cycle_.snapshot().cluster().NameOf(nearest);
  std::vector<std::string> met;
  std::vector<std::string> missed;
  for (const Band& band : bands_) {
    const double percent = Percent(nearest, band.resource);
    if (percent <= band.lower) {
      met.emplace_back(band.name);
    } else {
      missed.push_back(fmt::format("{:.3g}% of {} against a threshold of {:.3g}%", percent,
                                   band.name, band.lower));
    }
  }
  if (missed.empty())
    return fmt::format("finds no node below its thresholds except cordoned ones, such as {}", name);
  return fmt::format("finds no node below {}its thresholds: the nearest, {}, {}is at {}",
                     bands_.size() > 1 ? "all of " : "", name,
                     met.empty() ? "" : fmt::format("is below on {}, but ", ListOf(met)),
                     ListOf(missed));
}

std::string Utilization::NoNodeOverText() const {
  const auto margin = [&](NodeId node, const Band& band) {
    return band.upper - Percent(node, band.resource);
  };
  const auto tightest = [&](NodeId node) -> const Band& {
    return *std::ranges::min_element(bands_, {},
                                     [&](const Band& band) { return margin(node, band); });
  };
  const NodeId nearest = std::ranges::min(
      cycle_.nodes().ToVector(), {}, [&](NodeId node) { return margin(node, tightest(node)); });
  const Band& band = tightest(nearest);
  return fmt::format(
      "finds no node above its targetThresholds: the nearest, {}, is at {:.3g}% of {} against a "
      "target of {:.3g}%",
      cycle_.snapshot().cluster().NameOf(nearest), Percent(nearest, band.resource), band.name,
      band.upper);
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
  for (const ResourceId resource : Tracked()) usage.push_back(UsedOn(node, resource));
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
  cycle_.lottery().Arrange(move.sources);
  std::ranges::stable_sort(move.sources, {}, [&](NodeId node) { return weights[node]; });

  std::vector<TaintsId> taints;
  for (const NodeId node : move.destinations) {
    const TaintsId its = cycle_.snapshot().node(node).taints;
    if (std::ranges::count(taints, its) == 0) taints.push_back(its);
  }
  Load room = RoomOn(move.destinations);
  for (const NodeId source : move.sources) EvictFrom(source, move, taints, room);
  if (offered_count_ == 0) RemarkOnSparedPods(move.sources.size());
}

void Utilization::RemarkOnSparedPods(std::size_t source_count) {
  std::vector<std::string> reasons;
  const auto add = [&](std::int64_t count, std::string_view reason) {
    if (count > 0) reasons.push_back(fmt::format("{} {}", reason, Counted(count, "pod")));
  };
  add(protected_count_, "the DefaultEvictor protects");
  add(excluded_count_, "its own arguments leave out");
  add(intolerant_count_, "the taints of the nodes to fill repel");
  add(unfit_count_, "nodeFit finds no other node for");
  if (reasons.empty()) return;
  cycle_.Remark(fmt::format("finds {} to take pods from, but {}",
                            Counted(static_cast<std::int64_t>(source_count), "node"),
                            ListOf(reasons)));
}

// As in the real plugins, an evicted pod need not fit in `room`, nor request the overused resource.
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
  protected_count_ += static_cast<std::int64_t>(
      std::erase_if(pods, [&](PodId pod) { return !cycle_.PassesFilter(pod); }));
  cycle_.facts().SortForEviction(pods, cycle_.lottery());
  const std::string reason = move.reason(source);
  for (const PodId pod : pods) {
    const Tolerations& tolerations = dictionary[cycle_.snapshot().shape(pod).tolerations];
    const auto tolerates = [&](TaintsId id) { return ToleratesEvery(tolerations, dictionary[id]); };
    const auto is_spared = [](bool applies, std::int64_t& count) {
      count += applies ? 1 : 0;
      return applies;
    };
    if (is_spared(!move.may_take(pod), excluded_count_) ||
        is_spared(std::ranges::none_of(taints, tolerates), intolerant_count_) ||
        is_spared(!cycle_.PassesPreEvictionFilter(pod), unfit_count_)) {
      continue;
    }
    ++offered_count_;
    if (!cycle_.Evict(pod, reason)) continue;
    ++evicted;
    for (std::size_t i = 0; i < tracked.size(); ++i) {
      const std::int64_t used = UsedBy(pod, tracked[i]);
      usage[i] -= used;
      room[i] -= used;
    }
    if (!may_go_on()) return;
  }
}

}  // namespace plimsoll::deschedule
