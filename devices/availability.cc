#include <algorithm>
#include <cmath>

#include <plimsoll/devices/availability.h>
#include <plimsoll/devices/qualified_name.h>

// Follows
// kubernetes/staging/src/k8s.io/dynamic-resource-allocation/structured/internal/experimental/
// allocator_experimental.go and consumable_capacity.go.
namespace plimsoll {
namespace {

Quantity ParseAmount(const kube::Quantity& written) { return Quantity::Parse(written.text()); }

bool Covers(const kube::Toleration& toleration, const kube::Device::Taint& taint) {
  return (toleration.effect().empty() || toleration.effect() == taint.effect()) &&
         (toleration.key().empty() || toleration.key() == taint.key()) &&
         (toleration.operator_() == "Exists" || toleration.value() == taint.value());
}

Quantity AmountAmong(const std::vector<Counter>& counters, const Counter& wanted) {
  Quantity sum;
  for (const Counter& each : counters) {
    if (each.set == wanted.set && each.name == wanted.name) sum += each.amount;
  }
  return sum;
}

// A device consumes its counters once, however many claims share it.
bool HasCounters(const ListedDevice& listed, std::span<const Pick> picks) {
  const Device& device = listed.device();
  if (device.counters.empty()) return true;
  const DevicePool& pool = *listed.pool;
  std::vector<const Device*> consumers;
  for (const auto& [name, use] : pool.use->devices) {
    if (const auto found = pool.partitions.find(name); found != pool.partitions.end())
      consumers.push_back(found->second);
  }
  const auto consumes = [&](const Device& each) {
    return std::ranges::count(consumers, &each) > 0;
  };
  for (const Pick& pick : picks) {
    if (pick.listed->pool == &pool && !consumes(pick.listed->device()))
      consumers.push_back(&pick.listed->device());
  }
  if (consumes(device)) return true;
  return std::ranges::all_of(device.counters, [&](const Counter& wanted) {
    Quantity left = AmountAmong(listed.slice->counters(), wanted);
    // From 1.35 the sets are in slices of their own.
    for (auto slice = pool.slices.begin(); left == Quantity() && slice != pool.slices.end();
         ++slice)
      left = AmountAmong((*slice)->counters(), wanted);
    for (const Device* consumer : consumers) left = left - AmountAmong(consumer->counters, wanted);
    return wanted.amount <= left;
  });
}

// Rounds a request up to what the policy allows. Absent if it allows nothing that large.
std::optional<Quantity> RoundedUp(Quantity asked, const kube::DeviceCapacity::Policy& policy) {
  if (!policy.valid_values().empty()) {
    std::optional<Quantity> least;
    for (const kube::Quantity& each : policy.valid_values()) {
      const Quantity valid = ParseAmount(each);
      if (valid >= asked && (!least || valid < *least)) least = valid;
    }
    return least;
  }
  const kube::DeviceCapacity::Range& range = policy.valid_range();
  const Quantity min = range.has_min() ? ParseAmount(range.min()) : Quantity();
  Quantity share = std::max(asked, min);
  if (const std::int64_t step = range.has_step() ? ParseAmount(range.step()).Units() : 0; step > 0)
    share = min + Quantity::FromUnits(((share - min).Units() + step - 1) / step * step);
  if (range.has_max() && share > ParseAmount(range.max())) return std::nullopt;
  return share;
}

std::optional<Quantity> ShareOf(const kube::DeviceCapacity& capacity, const Pick& pick) {
  const std::string& driver = pick.listed->slice->spec().driver();
  const kube::DeviceCapacity::Policy& policy = capacity.value().request_policy();
  const kube::Amount* asked = FindQualified(pick.option->source->capacity().requests(), driver,
                                            SplitName(capacity.key(), driver));
  if (asked != nullptr) return RoundedUp(ParseAmount(asked->value()), policy);
  return ParseAmount(policy.has_default_share() ? policy.default_share()
                                                : capacity.value().value());
}

bool TakeShares(Pick& pick, std::span<const Pick> picks, Dictionary& dictionary) {
  const DeviceUse* use = pick.listed->use();
  for (const kube::DeviceCapacity& capacity : pick.listed->device().source->capacity()) {
    const std::optional<Quantity> share = ShareOf(capacity, pick);
    if (!share) return false;
    const Symbol name = dictionary.Intern(capacity.key());
    Quantity total = *share;
    if (use != nullptr && use->consumed.contains(name)) total += use->consumed.at(name);
    for (const Pick& other : picks) {
      if (other.listed == pick.listed) total += other.shares[pick.shares.size()].amount;
    }
    if (total > ParseAmount(capacity.value().value())) return false;
    pick.shares.push_back({name, *share});
  }
  return true;
}

}  // namespace

std::optional<SelectorStop> StoppingSelector(const DeviceOption& option,
                                             const ListedDevice& listed) {
  for (std::size_t i = 0; i < option.selectors.size(); ++i) {
    const Slice::Selection& selection = listed.slice->Select(*option.selectors[i]);
    if (!selection.selected[listed.index]) return SelectorStop{i, selection.failed[listed.index]};
  }
  return std::nullopt;
}

bool IsLargeEnough(const DeviceOption& option, const ListedDevice& listed) {
  return std::ranges::all_of(option.source->capacity().requests(), [&](const kube::Amount& asked) {
    const std::string& driver = listed.slice->spec().driver();
    const auto* capacity =
        FindQualified(listed.device().source->capacity(), driver, SplitName(asked.key(), driver));
    return capacity != nullptr &&
           ParseAmount(asked.value()) <= ParseAmount(capacity->value().value());
  });
}

bool IsTaken(const Pick& pick, std::span<const Pick> picks) {
  const bool is_admin = pick.option->source->admin_access();
  const DeviceUse* use = pick.listed->use();
  if (!is_admin && use != nullptr && use->holders > 0) return true;
  if (pick.listed->device().source->allow_multiple_allocations()) return false;
  return std::ranges::any_of(picks, [&](const Pick& other) {
    return other.listed == pick.listed && (!is_admin || other.claim == pick.claim);
  });
}

const kube::Device::Taint* UntoleratedTaint(const DeviceOption& option,
                                            const kube::Device& device) {
  for (const kube::Device::Taint& taint : device.taints()) {
    if (taint.effect() != "NoSchedule" && taint.effect() != "NoExecute") continue;
    if (std::ranges::none_of(option.source->tolerations(),
                             [&](const kube::Toleration& each) { return Covers(each, taint); }))
      return &taint;
  }
  return nullptr;
}

UnavailableReason WhyUnavailable(Pick& pick, std::span<const Pick> picks, Dictionary& dictionary) {
  const kube::Device& device = *pick.listed->device().source;
  if (!HasCounters(*pick.listed, picks)) return UnavailableReason::kCounters;
  if (UntoleratedTaint(*pick.option, device) != nullptr) return UnavailableReason::kTaint;
  if (device.allow_multiple_allocations() && !TakeShares(pick, picks, dictionary))
    return UnavailableReason::kCapacity;
  return UnavailableReason::kNone;
}

}  // namespace plimsoll
