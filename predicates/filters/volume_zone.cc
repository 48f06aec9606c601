#include <array>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

struct ZoneKey {
  Symbol key;
  Symbol fallback;  // What a node without `key` answers with.
};

constexpr auto kZoneKeys = std::to_array<ZoneKey>({{symbols::kZone},
                                                   {symbols::kRegion},
                                                   {symbols::kBetaZone, symbols::kZone},
                                                   {symbols::kBetaRegion, symbols::kRegion}});

struct AllowedZones {
  ZoneKey label;
  std::vector<Symbol> values;
};

bool IsInZones(const LabelSet& labels, const std::vector<AllowedZones>& volumes) {
  // A node with no such label is taken to be in a cluster of one zone.
  const auto has = [&](const ZoneKey& each) { return static_cast<bool>(labels.Get(each.key)); };
  return std::ranges::none_of(kZoneKeys, has) ||
         std::ranges::all_of(volumes, [&](const AllowedZones& allowed) {
           const Symbol key = has(allowed.label) ? allowed.label.key : allowed.label.fallback;
           return std::ranges::count(allowed.values, labels.Get(key)) > 0;
         });
}

// A volume with zone or region labels, which is the old way, is reachable only from there.
class VolumeZoneFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    std::vector<AllowedZones> volumes;
    for (const PodClaim& each : ClaimsOf(snapshot_.cluster(), snapshot_.pod(pod))) {
      if (each.claim == nullptr || !each.claim->volume_name) continue;
      const Volume* volume = VolumeOf(snapshot_.objects(), *each.claim);
      if (volume == nullptr) {
        list.rejection =
            fmt::format("persistentvolume \"{}\" not found", dictionary_[each.claim->volume_name]);
        return;
      }
      if (!each.ephemeral) AppendZones(*volume, volumes);
    }
    if (volumes.empty()) return;
    list.checks.push_back({"node(s) had no available volume zone", Check::Trend::kFixed,
                           EachNode([this, volumes](NodeId node) {
                             return IsInZones(dictionary_[snapshot_.node(node).labels], volumes);
                           })});
  }

 private:
  void AppendZones(const Volume& volume, std::vector<AllowedZones>& volumes) {
    for (const ZoneKey& label : kZoneKeys) {
      AllowedZones allowed{label};
      const Symbol listed = dictionary_[volume.labels].Get(label.key);
      for (const std::string_view value : Split(dictionary_[listed], "__")) {
        allowed.values.push_back(dictionary_.Intern(value));
      }
      if (!allowed.values.empty()) volumes.push_back(std::move(allowed));
    }
  }
};

}  // namespace

std::unique_ptr<Filter> VolumeZone(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<VolumeZoneFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
