#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/cluster/export_devices.h>
#include <plimsoll/devices/allocator.h>
#include <plimsoll/devices/qualified_name.h>

// Follows
// kubernetes/staging/src/k8s.io/dynamic-resource-allocation/structured/internal/experimental/
// allocator_experimental.go.
namespace plimsoll {
namespace {

constexpr std::int64_t kMostDevicesOfClaim = 32;

bool IsPassedOver(const NodeDevices& node, const ListedDevice& listed) {
  return node.skips_broken_pools && listed.pool->IsBroken();
}

bool Binds(const kube::ResourceClaim::Constraint& constraint, const DeviceOption& option) {
  return constraint.requests().empty() ||
         std::ranges::any_of(constraint.requests(), [&](const std::string& name) {
           return name == option.request || name == option.name;
         });
}

const kube::DeviceAttribute* AttributeOf(const ListedDevice& listed, std::string_view name) {
  const std::string& driver = listed.slice->spec().driver();
  return FindQualified(listed.device().source->attributes(), driver, SplitName(name, driver));
}

bool AreSame(const kube::DeviceAttribute::Value& a, const kube::DeviceAttribute::Value& b) {
  const auto fields = [](const kube::DeviceAttribute::Value& each) {
    return std::tuple<bool, std::int64_t, bool, bool, bool, const std::string&, const std::string&>(
        each.has_number(), each.number(), each.has_truth(), each.truth(), each.has_text(),
        each.text(), each.version());
  };
  return fields(a) == fields(b);
}

// A depth-first search with full backtracking. Each step returns true once the search is over,
// whether by a solution, an error or the limit on steps.
class Search {
 public:
  Search(const NodeDevices& node, std::span<const ClaimSpec* const> claims, Dictionary& dictionary)
      : node_(node), claims_(claims), dictionary_(dictionary) {}

  SearchResult Run() && {
    for (std::size_t claim = 0; claim < claims_.size(); ++claim) {
      if (FailsBeforeSearch(claim)) return std::move(result_);
    }
    if (!NextRequest({})) result_.outcome = WhyNothingIsFound();
    return std::move(result_);
  }

 private:
  using enum SearchResult::Outcome;

  struct Place {
    std::size_t claim = 0;
    std::size_t request = 0;
  };

  bool Fail(std::size_t claim, std::string error) {
    result_ = {.outcome = kError, .claim = claim, .error = std::move(error)};
    return true;
  }

  bool FailOnSelector(std::size_t claim, const DeviceOption& option, const ListedDevice& listed,
                      std::size_t place) {
    const bool is_of_class = place < option.class_selector_count;
    return Fail(claim,
                fmt::format("{}: selector #{}: {}",
                            is_of_class ? "class " + option.source->device_class_name() : "",
                            is_of_class ? place : place - option.class_selector_count,
                            option.selectors[place]
                                ->Judge(listed.slice->spec().driver(), *listed.device().source)
                                .error));
  }

  std::string NameOf(const DevicePool& pool) const {
    return fmt::format("{}/{}", dictionary_[pool.key.driver], PoolNameOf(dictionary_, pool.key));
  }

  std::int64_t CountSuitable(const DeviceOption& option) const {
    return std::ranges::count_if(
        node_.devices, [&](const ListedDevice& listed) { return Suits(node_, option, listed); });
  }

  std::int64_t CountWanted(const DeviceOption& option) const {
    return option.takes_all ? CountSuitable(option) : option.count;
  }

  // `All` has to know every device of the node.
  bool FailsToListAll(std::size_t claim, const DeviceOption& option) {
    for (const DevicePool& pool : node_.pools) {
      if (pool.IsBroken()) {
        return Fail(
            claim,
            fmt::format(", request {}: asks for all devices, but resource pool {} is currently {}",
                        option.name, NameOf(pool),
                        pool.is_incomplete ? "being updated" : "invalid"));
      }
      for (const ListedDevice& listed : node_.devices) {
        const std::optional<SelectorStop> stop =
            listed.pool == &pool ? StoppingSelector(option, listed) : std::nullopt;
        if (stop && stop->is_error) return FailOnSelector(claim, option, listed, stop->place);
      }
    }
    return false;
  }

  bool FailsBeforeSearch(std::size_t claim) {
    std::int64_t total = 0;
    for (const std::vector<DeviceOption>& options : claims_[claim]->requests) {
      std::int64_t least = std::numeric_limits<std::int32_t>::max();
      for (const DeviceOption& option : options) {
        if (option.takes_all && FailsToListAll(claim, option)) return true;
        least = std::min(least, CountWanted(option));
      }
      total += least;
    }
    return total > kMostDevicesOfClaim &&
           Fail(claim, fmt::format(": number of requested devices {} exceeds the claim limit of {}",
                                   total, kMostDevicesOfClaim));
  }

  bool NextRequest(Place place) {
    while (place.claim < claims_.size() && place.request == claims_[place.claim]->requests.size())
      place = {place.claim + 1};
    if (place.claim == claims_.size()) return true;
    const std::int64_t picked = std::ranges::count(result_.picks, place.claim, &Pick::claim);
    return std::ranges::any_of(claims_[place.claim]->requests[place.request],
                               [&](const DeviceOption& option) {
                                 if (CountWanted(option) > kMostDevicesOfClaim - picked)
                                   return false;
                                 return option.takes_all ? PickAll(place, option)
                                                         : PickMore(place, option, option.count, 0);
                               });
  }

  bool PickAll(Place place, const DeviceOption& option) {
    std::vector<Pick>& picks = result_.picks;
    const std::size_t before = picks.size();
    bool has_all = true;
    for (const ListedDevice& listed : node_.devices) {
      if (!Suits(node_, option, listed)) continue;
      Pick pick{&listed, place.claim, &option};
      has_all = !IsTaken(pick, picks) &&
                WhyUnavailable(pick, picks, dictionary_) == UnavailableReason::kNone;
      if (!has_all) break;
      if (!MeetsConstraints(pick)) {
        return Fail(place.claim, fmt::format(", request {}: cannot add device {}/{} because a "
                                             "claim constraint would not be satisfied",
                                             option.name, NameOf(*listed.pool),
                                             dictionary_[listed.device().name]));
      }
      picks.push_back(std::move(pick));
    }
    if (has_all && picks.size() > before && NextRequest({place.claim, place.request + 1}))
      return true;
    picks.resize(before);
    return false;
  }

  // Whether too few devices are left for the option, so that no choice among them can succeed. A
  // device that would end the search with an error must still be reached.
  bool IsHopeless(Place place, const DeviceOption& option, std::int64_t wanted,
                  std::size_t from) const {
    for (const ListedDevice& listed : std::span(node_.devices).subspan(from)) {
      if (IsPassedOver(node_, listed)) continue;
      if (listed.pool->duplicate) return false;
      if (IsTaken({&listed, place.claim, &option}, result_.picks)) continue;
      const std::optional<SelectorStop> stop = StoppingSelector(option, listed);
      if (stop ? stop->is_error : --wanted == 0) return false;
    }
    return true;
  }

  // The order within a request does not matter, so it tries only the devices after the last pick.
  bool PickMore(Place place, const DeviceOption& option, std::int64_t wanted, std::size_t from) {
    if (wanted == 0) return NextRequest({place.claim, place.request + 1});
    if (wanted > 1 && IsHopeless(place, option, wanted, from)) return false;
    std::vector<Pick>& picks = result_.picks;
    for (std::size_t i = from; i < node_.devices.size(); ++i) {
      const ListedDevice& listed = node_.devices[i];
      if (IsPassedOver(node_, listed)) continue;
      if (++steps_ > limits::kDeviceSearchSteps) {
        result_ = {.outcome = kTooManySteps, .claim = place.claim};
        return true;
      }
      if (const DevicePool& pool = *listed.pool; pool.duplicate) {
        return Fail(place.claim,
                    fmt::format("pool {} is invalid: duplicate device name {}",
                                PoolNameOf(dictionary_, pool.key), dictionary_[pool.duplicate]));
      }
      Pick pick{&listed, place.claim, &option};
      if (IsTaken(pick, picks)) continue;
      const std::optional<SelectorStop> stop = StoppingSelector(option, listed);
      if (stop && stop->is_error) return FailOnSelector(place.claim, option, listed, stop->place);
      if (stop || !listed.is_reached || !IsLargeEnough(option, listed) ||
          WhyUnavailable(pick, picks, dictionary_) != UnavailableReason::kNone ||
          !MeetsConstraints(pick))
        continue;
      picks.push_back(std::move(pick));
      if (PickMore(place, option, wanted - 1, i + 1)) return true;
      picks.pop_back();
    }
    return false;
  }

  bool MeetsConstraints(const Pick& pick) const {
    return std::ranges::all_of(
        claims_[pick.claim]->source.constraints(), [&](const auto& constraint) {
          if (!Binds(constraint, *pick.option)) return true;
          const bool must_match = constraint.has_match_attribute();
          const std::string& name =
              must_match ? constraint.match_attribute() : constraint.distinct_attribute();
          const kube::DeviceAttribute* own = AttributeOf(*pick.listed, name);
          if (own == nullptr) return false;
          for (const Pick& other : result_.picks) {
            if (other.claim != pick.claim || !Binds(constraint, *other.option)) continue;
            if (AreSame(own->value(), AttributeOf(*other.listed, name)->value()) != must_match)
              return false;
            if (must_match) break;  // The others agree with this one.
          }
          return true;
        });
  }

  SearchResult::Outcome WhyNothingIsFound() const {
    const auto is_invalid = [](const DevicePool& pool) {
      return static_cast<bool>(pool.duplicate);
    };
    if (node_.skips_broken_pools && std::ranges::any_of(node_.pools, is_invalid))
      return kInvalidPool;
    const auto lacks_devices = [&](const DeviceOption& option) {
      return CountSuitable(option) < (option.takes_all ? 1 : option.count);
    };
    for (const ClaimSpec* claim : claims_) {
      for (const std::vector<DeviceOption>& options : claim->requests) {
        if (std::ranges::all_of(options, lacks_devices)) return kTooFewDevices;
      }
    }
    return kNotFree;
  }

  const NodeDevices& node_;
  std::span<const ClaimSpec* const> claims_;
  Dictionary& dictionary_;
  SearchResult result_;
  int steps_ = 0;
};

}  // namespace

bool Suits(const NodeDevices& node, const DeviceOption& option, const ListedDevice& listed) {
  return listed.is_reached && !IsPassedOver(node, listed) && !StoppingSelector(option, listed) &&
         IsLargeEnough(option, listed);
}

SearchResult SearchDevices(const NodeDevices& node, std::span<const ClaimSpec* const> claims,
                           Dictionary& dictionary) {
  return Search(node, claims, dictionary).Run();
}

}  // namespace plimsoll
