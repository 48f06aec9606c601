#include <set>

#include <fmt/core.h>

#include <plimsoll/api/internal/audit.h>
#include <plimsoll/api/internal/audit_groups.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/dumped_kinds.h>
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

bool Lacks(const Cluster& cluster, Kind kind) {
  return !cluster.listed_kinds.contains(kind) && cluster.objects.OfKind(kind).empty();
}

void AuditPods(Snapshot& snapshot) {
  const auto warn = [&](auto affected, std::string_view problem) {
    const std::string names = WorkloadsWhere(snapshot, affected);
    if (!names.empty()) snapshot.notes().Warn(fmt::format("{}: {}.", problem, names));
  };
  const auto lacks = [&](Kind kind) { return Lacks(snapshot.cluster(), kind); };

  warn([](const Cohort& cohort) { return cohort.has_resource_claims; },
       "Dynamic resource allocation is not modelled, so these are placed without their "
       "resourceClaims");
  warn([](const Cohort& cohort) { return cohort.lacks_defaults; },
       "Only --apply turns limits into requests, and ports on the host's network into hostPorts. "
       "With -f, these go without");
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
bool IsRealDump(const Cluster& cluster) {
  return std::ranges::any_of(cluster.pods, [](const Pod& pod) { return !pod.uid.empty(); });
}

void AuditKinds(Snapshot& snapshot) {
  const auto lacks = [&](Kind kind) { return Lacks(snapshot.cluster(), kind); };
  const auto warn = [&](Kind kind) {
    snapshot.notes().Warn(fmt::format("The input has no {}. If the cluster has, {}.",
                                      PluralOf(kind), WithoutKind(kind)));
  };
  const auto some_pod = [&](auto test) { return !WorkloadsWhere(snapshot, test).empty(); };
  if (lacks(Kind::kPodDisruptionBudget)) warn(Kind::kPodDisruptionBudget);
  if (lacks(Kind::kPriorityClass) && some_pod([&](const Cohort& cohort) {
        return cohort.priority_class &&
               !snapshot.dictionary()[cohort.priority_class].starts_with("system-");
      })) {
    warn(Kind::kPriorityClass);
  }
  for (const Kind kind : {Kind::kDaemonSet, Kind::kStatefulSet, Kind::kJob}) {
    if (lacks(kind) && some_pod([&](const Cohort& each) { return each.controller.kind == kind; })) {
      warn(kind);
    }
  }
  const auto is_bound = [](const Object* claim) {
    return static_cast<bool>(claim->Get<Claim>().volume_name);
  };
  const auto claims = snapshot.objects().OfKind(Kind::kPersistentVolumeClaim);
  if (lacks(Kind::kPersistentVolume) && std::ranges::any_of(claims, is_bound)) {
    warn(Kind::kPersistentVolume);
  }
  if (lacks(Kind::kStorageClass) && !std::ranges::all_of(claims, is_bound))
    warn(Kind::kStorageClass);
}

void AuditManifests(Snapshot& snapshot) {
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

void AuditCluster(Snapshot& snapshot, const Options& options) {
  AuditGroups(snapshot, options);
  AuditPods(snapshot);
  if (!IsRealDump(snapshot.cluster())) return;
  AuditKinds(snapshot);
  AuditManifests(snapshot);
}

}  // namespace plimsoll
