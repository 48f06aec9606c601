#include <deque>

#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/formats/autoscaler_status.h>
#include <plimsoll/formats/live/child_process.h>
#include <plimsoll/formats/live/live.h>
#include <plimsoll/formats/priorities.h>
#include <plimsoll/formats/read/file_reader.h>

namespace plimsoll {
namespace {

// The descheduler's are named by its Helm chart and by its own manifests.
constexpr auto kWantedConfigMaps = std::to_array<std::string_view>(
    {kStatusConfigMap, kPrioritiesConfigMap, "descheduler", "descheduler-policy-configmap"});

struct Listing {
  DumpedKind wanted;
  std::vector<std::string> words;
};

std::vector<Listing> Listings(const std::string& context) {
  std::vector<Listing> listings;
  for (const DumpedKind& wanted : DumpedKinds()) {
    Listing listing{wanted, {"kubectl", "get", ResourceNameOf(wanted.kind), "-A", "-o", "json"}};
    if (!context.empty()) listing.words.push_back("--context=" + context);
    if (wanted.kind != Kind::kConfigMap) {
      listings.push_back(std::move(listing));
      continue;
    }
    for (const std::string_view name : kWantedConfigMaps) {
      listings.emplace_back(listing).words.push_back(
          fmt::format("--field-selector=metadata.name={}", name));
    }
  }
  return listings;
}

// Returns false, with a warning, if the kind is not to be had.
bool ReadListing(const Listing& listing, ChildProcess& kubectl, ObjectSink& sink,
                 const ReadOptions& options) {
  const auto& [kind, without_it] = listing.wanted;
  const std::string name = "kubectl get " + ResourceNameOf(kind);
  try {
    ReadFile(ByteSource([&](std::span<char> buffer) { return kubectl.Read(buffer); }), name,
             Strays::kRefuse, sink, options);
  } catch (InputError& error) {
    error.InFile(name);
    throw;
  }
  if (kubectl.Wait()) {
    sink.NoteListed(kind);
    return true;
  }
  const std::string complaint = kubectl.LastComplaint();
  const auto says = [&](std::string_view words) {
    return Lowercase(complaint).find(words) != std::string::npos;
  };
  const bool is_unknown =
      says("doesn't have a resource type") || says("could not find the requested");
  if (!is_unknown && !says("forbidden")) {
    throw InputError(complaint.empty() ? "failed" : complaint).InFile(name);
  }
  if (!without_it.empty()) {
    sink.Warn(fmt::format("{} {}, so {}.", is_unknown ? "The cluster has no" : "You may not list",
                          PluralOf(kind), without_it));
  }
  return false;
}

}  // namespace

void ReadLive(const std::string& context, ObjectSink& sink, const ReadOptions& options,
              const Progress& progress) {
  // Most of kubectl's time is waiting. The first goes alone, since it may have to log in.
  constexpr std::size_t kAtOnce = 6;
  const std::vector<Listing> listings = Listings(context);
  std::deque<ChildProcess> running;
  bool has_any = false;
  for (std::size_t done = 0; done < listings.size(); ++done) {
    const std::size_t end = done == 0 ? 1 : std::min(done + kAtOnce, listings.size());
    while (done + running.size() < end) running.emplace_back(listings[done + running.size()].words);
    if (progress) progress("Reading the cluster", done, listings.size());
    has_any |= ReadListing(listings[done], running.front(), sink, options);
    running.pop_front();
  }
  if (progress) progress("Reading the cluster", listings.size(), listings.size());
  if (!has_any) throw InputError("kubectl may list nothing here; docs/input.md has a ClusterRole");
}

}  // namespace plimsoll
