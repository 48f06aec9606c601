#include <fmt/core.h>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/predicates/filters/filters.h>
#include <plimsoll/predicates/volume_binder.h>

namespace plimsoll::filters {
namespace {

// Why no node can serve these claims; empty if some may.
std::string Obstacle(const Cluster& cluster, const std::vector<PodClaim>& claims) {
  bool awaits_binding = false;
  for (const PodClaim& each : claims) {
    if (each.claim == nullptr) {
      return each.ephemeral ? fmt::format(
                                  "waiting for ephemeral volume controller to create the "
                                  "persistentvolumeclaim \"{}\"",
                                  each.name)
                            : fmt::format("persistentvolumeclaim \"{}\" not found", each.name);
    }
    if (each.claim->lost) {
      return fmt::format(
          R"(persistentvolumeclaim "{}" bound to non-existent persistentvolume "{}")", each.name,
          cluster.dictionary[each.claim->volume_name]);
    }
    if (each.claim->terminating) {
      return fmt::format("persistentvolumeclaim \"{}\" is being deleted", each.name);
    }
    awaits_binding |= !each.claim->bound && !IsDelayed(cluster.objects, *each.claim);
  }
  return awaits_binding ? "pod has unbound immediate PersistentVolumeClaims" : "";
}

// Bound volumes must be reachable from the node, and delayed claims must find one there.
class VolumeBindingFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    const Cluster& cluster = snapshot_.cluster();
    const std::vector<PodClaim> claims = ClaimsOf(cluster, snapshot_.pod(pod));
    list.rejection = Obstacle(cluster, claims);
    if (claims.empty() || !list.rejection.empty()) return;

    std::vector<NodeSelectionId> affinities;
    for (const PodClaim& each : claims) {
      const Volume* volume = VolumeOf(cluster.objects, *each.claim);
      if (volume != nullptr) affinities.push_back(volume->affinity);
    }
    list.checks.push_back({"node(s) didn't match PersistentVolume's node affinity",
                           Check::Trend::kFixed, EachNode([this, affinities](NodeId node) {
                             return std::ranges::all_of(affinities, [&](NodeSelectionId affinity) {
                               return Matches(dictionary_, dictionary_[affinity],
                                              snapshot_.node(node));
                             });
                           })});

    const auto binder = std::make_shared<const VolumeBinder>(cluster, claims);
    if (!binder->HasWork()) return;
    const auto forbid = [&](VolumeBinder::Outcome outcome, const char* reason) {
      list.checks.push_back({.reason = reason,
                             .keep = EachNode([this, binder, outcome](NodeId node) {
                               return binder->PlanFor(snapshot_.node(node)).outcome != outcome;
                             }),
                             .joins_previous = true});
    };
    forbid(VolumeBinder::Outcome::kNoVolume,
           "node(s) didn't find available persistent volumes to bind");
    forbid(VolumeBinder::Outcome::kNoStorage, "node(s) did not have enough free storage");
  }
};

}  // namespace

std::unique_ptr<Filter> VolumeBinding(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<VolumeBindingFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
