#include <cstdint>
#include <deque>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/cluster/unlisted_kinds.h>
#include <plimsoll/formats/autoscaler_status.h>
#include <plimsoll/formats/live/child_process.h>
#include <plimsoll/formats/live/live.h>
#include <plimsoll/formats/priorities.h>
#include <plimsoll/formats/read/file_reader.h>

namespace plimsoll {
namespace {

// The last two are the names that the descheduler's Helm chart and its own manifests use.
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
    if (wanted.kind == Kind::kEvent)
      listing.words.emplace_back("--field-selector=source=karpenter");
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

enum class Listed : std::uint8_t { kWhole, kUnknownKind, kForbidden };

std::string NameOfListing(Kind kind) { return "kubectl get " + ResourceNameOf(kind); }

Listed ReadKubectlOutput(Kind kind, ChildProcess& kubectl, ObjectSink& sink,
                         const ReadOptions& options) {
  const std::string name = NameOfListing(kind);
  WithinFile(name, [&] {
    ReadFile(ByteSource([&](std::span<char> buffer) { return kubectl.Read(buffer); }), name,
             Strays::kRefuse, sink, options);
  });
  if (kubectl.Wait()) return Listed::kWhole;
  const std::vector<std::string> lines = kubectl.LastErrorLines();
  const auto says = [&](std::string_view words) {
    return !lines.empty() && Lowercase(lines.back()).find(words) != std::string::npos;
  };
  const bool is_unknown =
      says("doesn't have a resource type") || says("could not find the requested");
  if (is_unknown && kind != Kind::kNode && kind != Kind::kPod) return Listed::kUnknownKind;
  if (says("forbidden")) return Listed::kForbidden;
  const std::string problem = lines.empty() ? "failed" : fmt::format("{}", fmt::join(lines, "; "));
  // metrics-server is an add-on that is often down, and most answers do not need it.
  if (kind != Kind::kPodMetrics) throw InputError(problem).InFile(name);
  sink.Warn(fmt::format("The pods' usage is left out. {}: {}", name, problem));
  return Listed::kForbidden;
}

}  // namespace

void ReadLive(const std::string& context, ObjectSink& sink, const ReadOptions& options,
              const Progress& progress) {
  // kubectl mostly waits, so several run at once. The first runs alone, since it may have to log
  // in.
  constexpr std::size_t kAtOnce = 6;
  const std::vector<Listing> listings = Listings(context);
  std::deque<ChildProcess> running;
  bool has_any = false;
  std::set<Kind> forbidden;
  for (std::size_t done = 0; done < listings.size(); ++done) {
    const std::size_t end = done == 0 ? 1 : std::min(done + kAtOnce, listings.size());
    while (done + running.size() < end) {
      running.emplace_back(listings[done + running.size()].words,
                           done == 0 ? ChildProcess::Input::kTerminal : ChildProcess::Input::kNone);
    }
    if (progress) progress("Reading the cluster", done, listings.size());
    const DumpedKind& wanted = listings[done].wanted;
    const Listed listed = ReadKubectlOutput(wanted.kind, running.front(), sink, options);
    has_any |= listed == Listed::kWhole;
    // A kind that the cluster does not serve counts as listed and empty.
    if (listed != Listed::kForbidden) {
      sink.NoteListed(wanted.kind);
    } else if (!wanted.without_it.empty()) {
      forbidden.insert(wanted.kind);
    }
    running.pop_front();
  }
  if (progress) progress("Reading the cluster", listings.size(), listings.size());
  if (!has_any) throw InputError("kubectl may list nothing here; docs/input.md has a ClusterRole");
  if (forbidden.empty()) return;
  sink.AddObject(Kind::kConfigMap, RecordOfUnlistedKinds(forbidden),
                 NameOfListing(Kind::kConfigMap));
}

}  // namespace plimsoll
