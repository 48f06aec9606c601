#include <algorithm>

#include <fmt/format.h>

#include <plimsoll/analysis/verify/findings.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/deferred_resize.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

// The kubelet enforces these for as long as a pod runs.
bool IsEnforcedByKubelet(const Cause& cause) {
  return cause.type == Cause::Type::kHostPort || cause.type == Cause::Type::kResource;
}

// The checks that the kubelet or the storage system enforces for as long as a pod runs.
bool IsAlwaysEnforced(const Cause& cause) {
  return IsEnforcedByKubelet(cause) || cause.type == Cause::Type::kVolumeTopology ||
         cause.type == Cause::Type::kClaim;
}

// These checks apply only at scheduling time. A cordon does not concern pods already on the node.
bool MayDrift(const Cause& cause) {
  return !IsAlwaysEnforced(cause) && cause.type != Cause::Type::kCordon;
}

FilterOptions Only(FilterOptions options, bool (*wanted)(const Cause&)) {
  options.only = wanted;
  return options;
}

class PlacementVerifier {
 public:
  PlacementVerifier(Snapshot& snapshot, const FilterOptions& options, const FilterRegistry& filters,
                    Findings& findings)
      : snapshot_(snapshot),
        findings_(findings),
        always_enforced_(snapshot, Only(options, IsAlwaysEnforced), filters),
        without_volumes_(snapshot, Only(options, IsEnforcedByKubelet), filters),
        scheduling_only_(snapshot, Only(options, MayDrift), filters) {}

  void VerifyNode(NodeId node) {
    const Snapshot::Trial trial(snapshot_);
    RestorePodSlots(node);
    PodList pods = snapshot_.PodsOn(node);
    std::erase_if(pods, [&](PodId pod) { return snapshot_.pod(pod).IsTerminating(); });
    // A terminating pod's resources may already have been given to another pod.
    for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
      if (snapshot_.pod(pod).IsTerminating()) snapshot_.RemovePod(pod);
    }
    for (const PodId pod : pods)
      SetCohort(snapshot_, pod,
                AsTheKubeletHolds(snapshot_.dictionary(), snapshot_.pod(pod).cohort));
    for (const PodId pod : PodsToBlame(Faulty(pods))) {
      findings_.Disagree("is on " + snapshot_.cluster().NameOf(node), FaultOf(pod))
          .set_pod(snapshot_.cluster().NameOf(pod));
      std::erase(pods, pod);
    }
    for (const PodId pod : pods) Accept(pod);
  }

 private:
  // A node that failed in a simulation has no pod slots, so that nothing starts on it. That says
  // nothing against the pods that it already had.
  void RestorePodSlots(NodeId id) {
    if (!IsUnreachable(snapshot_.dictionary(), snapshot_.node(id)) ||
        snapshot_.columns().Allocatable(id, kPodSlots) > 0)
      return;
    Node node = snapshot_.node(id);
    Amounts allocatable = snapshot_.dictionary()[node.allocatable];
    std::erase_if(allocatable, [](const Amount& each) { return each.resource == kPodSlots; });
    allocatable.push_back({kPodSlots, std::ssize(snapshot_.PodsOn(id))});
    std::ranges::sort(allocatable, {}, &Amount::resource);
    node.allocatable = snapshot_.dictionary().Intern(std::move(allocatable));
    snapshot_.UpdateNode(id, node);
  }

  // Why the pod could not be scheduled to its node now, with all the other pods in place. Empty if
  // it could.
  std::string WhyNotHere(PredicateChecker& checker, PodId pod) {
    const Snapshot::Trial trial(snapshot_);
    const NodeId node = snapshot_.pod(pod).node;
    snapshot_.Unbind(pod);
    const PodFit& fit = checker.FitOf(pod);
    if (fit.Fits(node) || !fit.rejection().empty()) return "";
    return FilterStatusText(snapshot_, node, FilterStatusOn(snapshot_, fit, pod, node));
  }

  std::string FaultOf(PodId pod) {
    const Dictionary& dictionary = snapshot_.dictionary();
    for (const Taint& taint : dictionary[snapshot_.node(snapshot_.pod(pod).node).taints]) {
      if (taint.effect != Effect::kNoExecute || snapshot_.cohort(pod).is_mirror ||
          Tolerates(dictionary[snapshot_.shape(pod).tolerations], taint)) {
        continue;
      }
      return fmt::format("does not tolerate the NoExecute taint {}", dictionary[taint.key]);
    }
    std::string fault = WhyNotHere(without_volumes_, pod);
    if (fault.empty() && !snapshot_.cohort(pod).claims.empty())
      fault = WhyNotHere(always_enforced_, pod);
    return fault;
  }

  PodList Faulty(PodList pods) {
    std::erase_if(pods, [&](PodId pod) { return FaultOf(pod).empty(); });
    return pods;
  }

  // On an overcommitted node every pod fails the check, and a dump does not say which came last. So
  // this blames the pods whose removal would let the rest fit, and prefers those that are not
  // running.
  PodList PodsToBlame(const PodList& faulty) {
    PodList blamed;
    std::ranges::copy_if(faulty, std::back_inserter(blamed), [&](PodId pod) {
      const Snapshot::Trial trial(snapshot_);
      snapshot_.RemovePod(pod);
      return std::ranges::all_of(
          faulty, [&](PodId other) { return other == pod || FaultOf(other).empty(); });
    });
    if (blamed.empty()) return faulty;
    const auto has_run = [&](PodId pod) {
      return snapshot_.status(pod).phase == PodStatus::Phase::kRunning;
    };
    if (!std::ranges::all_of(blamed, has_run)) std::erase_if(blamed, has_run);
    return blamed;
  }

  void Accept(PodId pod) {
    const Cluster& cluster = snapshot_.cluster();
    if (HasItsVolumes(cluster, snapshot_.pod(pod))) {
      findings_.Agree();
    } else {
      findings_.CannotCheck(cluster.NameOf(pod), kLacksVolumes);
    }
    // Static pods bypass the scheduler.
    std::string drift = snapshot_.cohort(pod).is_mirror ? "" : WhyNotHere(scheduling_only_, pod);
    if (drift.empty()) return;
    results::Verify::Drift& row = *findings_.result().add_drift();
    row.set_pod(cluster.NameOf(pod));
    row.set_node(cluster.NameOf(snapshot_.pod(pod).node));
    row.set_workload(WorkloadNameOf(cluster, snapshot_.cohort(pod)));
    row.set_reason(std::move(drift));
  }

  Snapshot& snapshot_;
  Findings& findings_;
  PredicateChecker always_enforced_;
  PredicateChecker without_volumes_;  // A missing claim rejects a pod before any other check.
  PredicateChecker scheduling_only_;
};

}  // namespace

bool HasItsVolumes(const Cluster& cluster, const Pod& pod) {
  return std::ranges::all_of(ClaimsOf(cluster, pod), [&](const PodClaim& each) {
    return each.claim != nullptr &&
           (!each.claim->volume_name || VolumeOf(cluster.objects, *each.claim) != nullptr);
  });
}

void VerifyPlacements(AnalysisContext& context, Findings& findings) {
  Snapshot& snapshot = context.snapshot();
  PlacementVerifier verifier(snapshot, context.scheduler().default_profile().filters,
                             context.components().scheduler_plugins.filters, findings);
  for (const NodeId node : snapshot.nodes().ToVector()) verifier.VerifyNode(node);
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state != Pod::State::kElsewhere) continue;
    findings.CannotCheck(snapshot.cluster().NameOf(pod), "their nodes are not in the input");
  }
}

}  // namespace plimsoll
