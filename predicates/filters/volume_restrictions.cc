#include <fmt/core.h>

#include <plimsoll/cluster/claims.h>
#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

// Some volumes cannot be shared: an inline disk on one node, a ReadWriteOncePod claim anywhere.
class VolumeRestrictionsFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    for (const InlineDisk& disk : snapshot_.cohort(pod).disks) {
      list.checks.push_back(
          {.reason = "node(s) had no available disk",
           .trend = Check::Trend::kNarrowing,
           .keep = WhereNone(Users(Trait::Mounting(disk.identity, disk.shareable))),
           .resolvable = true});
    }
    for (const PodClaim& each : ClaimsOf(snapshot_.cluster(), snapshot_.pod(pod))) {
      if (each.ephemeral) continue;
      if (each.claim == nullptr) {
        list.rejection = fmt::format("persistentvolumeclaim \"{}\" not found", each.name);
        return;
      }
      if ((each.claim->access_modes & kReadWriteOncePod) == 0) continue;
      const Tally& users = Users(Trait::Claiming(each.key.namespace_name, each.key.name));
      list.checks.push_back({
          .reason = "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access "
                    "mode already in-use by another pod",
          .trend = Check::Trend::kNarrowing,
          .keep = [&users](std::size_t, Word nodes) { return users.total() == 0 ? nodes : 0; },
          .resolvable = true,
      });
    }
  }

 private:
  const Tally& Users(const Trait& trait) {
    return snapshot_.census().TallyOf({trait}, {symbols::kNodeName});
  }
};

}  // namespace

std::unique_ptr<Filter> VolumeRestrictions(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<VolumeRestrictionsFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
