#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/devices/shortage_text.h>

namespace plimsoll {
namespace {

std::string NeedText(const DeviceOption& option) {
  const bool selects = option.selectors.size() > option.class_selector_count;
  const std::string what = option.takes_all ? "all the devices" : Counted(option.count, "device");
  return fmt::format("{} of class {}{}", what, option.source->device_class_name(),
                     selects ? " that its selectors match" : "");
}

// What the node has for the option, taken alone. Empty if that is enough.
std::string LackText(const NodeDevices& node, const DeviceOption& option, Dictionary& dictionary) {
  int suitable = 0;
  int free = 0;
  std::map<std::string, int> unavailable;
  for (const ListedDevice& listed : node.devices) {
    if (!Suits(node, option, listed)) continue;
    ++suitable;
    Pick pick{&listed, 0, &option};
    if (IsTaken(pick, {})) {
      ++unavailable["in use"];
      continue;
    }
    switch (WhyUnavailable(pick, {}, dictionary)) {
      case UnavailableReason::kNone:
        ++free;
        break;
      case UnavailableReason::kCounters:
        ++unavailable["overlapping a partition in use"];
        break;
      case UnavailableReason::kTaint:
        ++unavailable["tainted " + UntoleratedTaint(option, *listed.device().source)->key()];
        break;
      case UnavailableReason::kCapacity:
        ++unavailable["short of capacity"];
        break;
    }
  }
  if (free >= (option.takes_all ? std::max(suitable, 1) : option.count)) return "";
  if (suitable == 0) {
    if (std::ranges::any_of(node.pools, &DevicePool::IsBroken))
      return "has none in a pool that is complete and valid";
    return node.devices.empty() ? "has no devices" : "has no such device";
  }
  std::vector<std::string> parts;
  for (const auto& [why, count] : unavailable)
    parts.push_back(fmt::format("{} {} {}", count, count == 1 ? "is" : "are", why));
  return fmt::format("has {}{}{}", suitable, parts.empty() ? "" : ", of which ", ListOf(parts));
}

std::string ConstraintsText(const ClaimSpec& spec) {
  std::vector<std::string> parts;
  for (const kube::ResourceClaim::Constraint& each : spec.source.constraints())
    parts.push_back(each.has_match_attribute() ? "the same " + each.match_attribute()
                                               : "different " + each.distinct_attribute());
  return ListOf(parts);
}

}  // namespace

std::string ClaimText(const Snapshot& snapshot, PodId pod, const PodDeviceClaim& claim) {
  const Dictionary& dictionary = snapshot.dictionary();
  if (claim.resource) return fmt::format("its {}", dictionary[claim.resource]);
  if (!claim.stored || claim.stored->owner)
    return fmt::format("its claim {}", dictionary[claim.entry]);
  return fmt::format("the claim {}/{}", dictionary[snapshot.cohort(pod).namespace_name],
                     dictionary[claim.name]);
}

DeviceShortage ShortageOn(Snapshot& snapshot, PodId pod, NodeId node) {
  DeviceManager& manager = snapshot.Attached<DeviceManager>();
  const DeviceDemand demand = manager.demands().DemandOf(pod);
  const auto [claims, found] = manager.SearchOn(node, demand.to_allocate);
  const auto text_of = [&](const PodDeviceClaim* claim) {
    return ClaimText(snapshot, pod, *claim);
  };
  if (found.outcome == SearchResult::Outcome::kError)
    return {"needs devices for " + text_of(claims[found.claim]),
            "gives an error: " + SearchErrorOn(snapshot, pod, node)};
  if (found.outcome == SearchResult::Outcome::kTooManySteps) {
    return {"needs devices for " + text_of(claims[found.claim]),
            fmt::format("has too many combinations of devices: the search gives up after {} steps",
                        WithCommas(limits::kDeviceSearchSteps))};
  }
  const NodeDevices& devices = manager.inventory().On(node);
  for (const PodDeviceClaim* claim : claims) {
    for (const std::vector<DeviceOption>& options : claim->spec->requests) {
      const auto lack_of = [&](const DeviceOption& option) {
        return LackText(devices, option, snapshot.dictionary());
      };
      if (std::ranges::any_of(options, &std::string::empty, lack_of)) continue;
      return {fmt::format("needs {} for {}{}", NeedText(options.back()), text_of(claim),
                          options.size() > 1 ? ", as its last choice" : ""),
              lack_of(options.back())};
    }
  }
  for (const PodDeviceClaim* claim : claims) {
    if (claim->spec->source.constraints().empty() ||
        manager.SearchOn(node, {claim, 1}).found.outcome == SearchResult::Outcome::kFound)
      continue;
    return {
        fmt::format("needs devices with {} for {}", ConstraintsText(*claim->spec), text_of(claim)),
        "has no such set that is free"};
  }
  return {"needs devices for several requests",
          "has enough for each, and not for all of them together"};
}

std::string SearchErrorOn(Snapshot& snapshot, PodId pod, NodeId node) {
  DeviceManager& manager = snapshot.Attached<DeviceManager>();
  const DeviceDemand demand = manager.demands().DemandOf(pod);
  const auto [claims, found] = manager.SearchOn(node, demand.to_allocate);
  if (!found.error.starts_with(',') && !found.error.starts_with(':')) return found.error;
  return fmt::format("claim {}/{}{}", snapshot.dictionary()[snapshot.cohort(pod).namespace_name],
                     ClaimNameOf(snapshot, pod, *claims[found.claim]), found.error);
}

}  // namespace plimsoll
