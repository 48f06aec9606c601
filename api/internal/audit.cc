#include <set>

#include <fmt/core.h>

#include <plimsoll/api/internal/audit.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

// The workloads of the pods whose cohort is `affected`, for a sentence; empty if there are none.
std::string WorkloadsWhere(const Snapshot& snapshot, auto affected) {
  std::set<std::string> names;
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    const Cohort& cohort = snapshot.dictionary()[id];
    const std::span<const PodId> members = snapshot.census().MembersOf(id);
    if (members.empty() || !affected(cohort)) continue;
    names.insert(cohort.controller ? WorkloadNameOf(snapshot.cluster(), cohort)
                                   : snapshot.cluster().NameOf(std::ranges::min(members)));
  }
  return ListOf(std::vector(names.begin(), names.end()), 3);
}

void AuditPods(Snapshot& snapshot) {
  const auto warn = [&](auto affected, std::string_view problem) {
    const std::string names = WorkloadsWhere(snapshot, affected);
    if (!names.empty()) snapshot.notes().Warn(fmt::format("{}: {}.", problem, names));
  };
  const auto lacks = [&](Kind kind) { return snapshot.objects().OfKind(kind).empty(); };

  warn([](const Cohort& cohort) { return cohort.has_resource_claims; },
       "Dynamic resource allocation is not modelled, so these are placed without their "
       "resourceClaims");
  if (lacks(Kind::kPersistentVolumeClaim)) {
    warn([](const Cohort& cohort) { return !cohort.claims.empty(); },
         "The input has no PersistentVolumeClaims, so new pods of these can run nowhere");
  }
  if (lacks(Kind::kNamespace)) {
    const auto selects_by_labels = [&](const Term& term) {
      const SelectorId selector = term.pods.namespace_selector;
      return selector && !snapshot.dictionary()[selector].MatchesEverything();
    };
    warn(
        [&](const Cohort& cohort) {
          return std::ranges::any_of(cohort.shape->terms, selects_by_labels);
        },
        "The input has no Namespaces, so a namespaceSelector sees only their names in");
  }
}

// The API server gives every object a uid, and people give none.
void AuditManifests(Snapshot& snapshot) {
  const auto& pods = snapshot.cluster().pods;
  if (std::ranges::all_of(pods, [](const Pod& pod) { return pod.uid.empty(); })) return;
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) {
      if (!workload->metadata->uid().empty() || workload->metadata->has_creation_timestamp())
        continue;
      snapshot.notes().Warn(fmt::format(
          "{} has manifests, and -f takes them for the cluster as it is. To ask what applying them "
          "does, use --apply.",
          snapshot.dictionary()[workload->file]));
    }
  }
}

}  // namespace

void AuditCluster(Snapshot& snapshot) {
  AuditPods(snapshot);
  AuditManifests(snapshot);
}

}  // namespace plimsoll
