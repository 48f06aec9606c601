#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <plimsoll/analysis/audit.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/dumped_kinds.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/unmodelled_holds.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

// Lists, for a warning, the workloads with a cohort that satisfies `affected`. Empty if none has.
std::string WorkloadsWhere(const Snapshot& snapshot, auto affected) {
  std::set<std::string> names;
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    const Cohort& cohort = snapshot.dictionary()[id];
    const std::span<const PodId> members = snapshot.census().MembersOf(id);
    if (members.empty() || !affected(cohort)) continue;
    names.insert(cohort.controller ? WorkloadNameOf(snapshot.cluster(), cohort)
                                   : snapshot.cluster().NameOf(std::ranges::min(members)));
  }
  return ListOf(names, 3);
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

  warn(
      [](const Cohort& cohort) {
        return std::ranges::any_of(cohort.device_claims, [](const DeviceClaimUse& use) {
          return !use.claim && !use.claim_template;
        });
      },
      "The input does not say which ResourceClaims these pods have, so they are placed without "
      "them");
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

void AuditHolds(Snapshot& snapshot) {
  UnmodelledHolds holds(snapshot);
  for (const Kind kind : {Kind::kJob, Kind::kResourceQuota}) {
    for (const Object* object : snapshot.objects().OfKind(kind))
      holds.Add(*object, /*is_applied=*/false);
  }
  CohortId last;
  for (const PodId pod : snapshot.pending_pods()) {
    if (std::exchange(last, snapshot.pod(pod).cohort) != snapshot.pod(pod).cohort)
      holds.Add(pod, /*is_applied=*/false);
  }
  holds.Warn();
}

void AuditPrices(Snapshot& snapshot) {
  const Cluster& cluster = snapshot.cluster();
  if (!cluster.catalog) return;
  std::set<std::string> unknown;
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    const bool has_own_price = node.group && snapshot.group(node.group).hourly_price;
    if (has_own_price || IsVirtual(cluster.dictionary, node) ||
        CatalogTypeOf(cluster, node) != nullptr)
      continue;
    const Symbol type = InstanceTypeOf(cluster.dictionary, node);
    if (cluster.objects.Find({Kind::kInstanceType, symbols::kEmpty, type}) != nullptr) continue;
    unknown.emplace(type ? cluster.dictionary[type] : "nodes without an instance type");
  }
  if (unknown.empty()) return;
  snapshot.notes().Warn(
      fmt::format("The catalog lacks {}, whose prices are estimated.", ListOf(unknown)));
}

// The API server gives every object a uid, whereas handwritten manifests have none.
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

void AuditCluster(Snapshot& snapshot, const Components& components) {
  for (const Components::Autoscaler& each : components.node_autoscalers) {
    if (each.plugin.audit) each.plugin.audit(snapshot);
  }
  AuditPrices(snapshot);
  AuditPods(snapshot);
  AuditHolds(snapshot);
  if (!IsRealDump(snapshot.cluster())) return;
  AuditKinds(snapshot);
  AuditManifests(snapshot);
}

}  // namespace plimsoll
