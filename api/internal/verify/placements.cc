#include <fmt/core.h>

#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/api/internal/verify/findings.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/workloads.h>

namespace plimsoll {
namespace {

// The kubelet or the storage enforces these for as long as a pod runs.
bool HoldsForGood(std::string_view filter) {
  return filter == "NodePorts" || filter == "NodeResourcesFit" || filter == "VolumeBinding" ||
         filter == "VolumeZone";
}

FilterOptions Only(FilterOptions options, const FilterRegistry& filters, auto wanted) {
  for (const std::string& name : filters.Names()) {
    if (!wanted(name)) options.disabled.push_back(name);
  }
  return options;
}

class PlacementVerifier {
 public:
  PlacementVerifier(Snapshot& snapshot, const FilterOptions& options, const FilterRegistry& filters,
                    Findings& findings)
      : snapshot_(snapshot),
        findings_(findings),
        lasting_(snapshot, Only(options, filters, HoldsForGood), filters),
        without_volumes_(snapshot,
                         Only(options, filters,
                              [](std::string_view name) {
                                return HoldsForGood(name) && !name.starts_with("Volume");
                              }),
                         filters),
        passing_(snapshot,
                 Only(options, filters,
                      [](std::string_view name) {
                        return !HoldsForGood(name) && name != "NodeUnschedulable";
                      }),
                 filters) {}

  void VerifyNode(NodeId node) {
    const Snapshot::Trial trial(snapshot_);
    PodList pods = snapshot_.PodsOn(node);
    std::erase_if(pods, [&](PodId pod) { return snapshot_.pod(pod).IsTerminating(); });
    // Their room may have been given away already.
    for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
      if (snapshot_.pod(pod).IsTerminating()) snapshot_.RemovePod(pod);
    }
    for (const PodId pod : Suspects(Faulty(pods))) {
      findings_.Disagree("is on " + snapshot_.cluster().NameOf(node), FaultOf(pod))
          .set_pod(snapshot_.cluster().NameOf(pod));
      std::erase(pods, pod);
    }
    for (const PodId pod : pods) Accept(pod);
  }

 private:
  // Why the pod could not come to its node now, were it the last to come; empty if it could.
  std::string Objection(PredicateChecker& checker, PodId pod) {
    const Snapshot::Trial trial(snapshot_);
    const NodeId node = snapshot_.pod(pod).node;
    snapshot_.Unbind(pod);
    const PodFit& fit = checker.FitOf(pod);
    if (fit.Fits(node) || !fit.rejection().empty()) return "";
    return MisfitOnNodeText(snapshot_, node, DescribeMisfit(snapshot_, fit, pod, node));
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
    std::string fault = Objection(without_volumes_, pod);
    if (fault.empty() && !snapshot_.cohort(pod).claims.empty()) fault = Objection(lasting_, pod);
    return fault;
  }

  PodList Faulty(PodList pods) {
    std::erase_if(pods, [&](PodId pod) { return FaultOf(pod).empty(); });
    return pods;
  }

  // On an overfull node every pod is one too many, and a dump does not say which came last. The
  // suspects are those without which all the rest would fit; and of them, any that never ran.
  PodList Suspects(const PodList& faulty) {
    PodList suspects;
    std::ranges::copy_if(faulty, std::back_inserter(suspects), [&](PodId pod) {
      const Snapshot::Trial trial(snapshot_);
      snapshot_.RemovePod(pod);
      return std::ranges::all_of(
          faulty, [&](PodId other) { return other == pod || FaultOf(other).empty(); });
    });
    if (suspects.empty()) return faulty;
    const auto has_run = [&](PodId pod) {
      return snapshot_.status(pod).phase == PodStatus::Phase::kRunning;
    };
    if (!std::ranges::all_of(suspects, has_run)) std::erase_if(suspects, has_run);
    return suspects;
  }

  void Accept(PodId pod) {
    const Cluster& cluster = snapshot_.cluster();
    if (HasItsVolumes(cluster, snapshot_.pod(pod))) {
      findings_.Agree();
    } else {
      findings_.CannotCheck(cluster.NameOf(pod), kLacksVolumes);
    }
    // No scheduler has placed a static pod.
    std::string drift = snapshot_.cohort(pod).is_mirror ? "" : Objection(passing_, pod);
    if (drift.empty()) return;
    results::Verify::Drift& row = *findings_.result().add_drift();
    row.set_pod(cluster.NameOf(pod));
    row.set_node(cluster.NameOf(snapshot_.pod(pod).node));
    row.set_workload(WorkloadNameOf(cluster, snapshot_.cohort(pod)));
    row.set_reason(std::move(drift));
  }

  Snapshot& snapshot_;
  Findings& findings_;
  PredicateChecker lasting_;
  PredicateChecker without_volumes_;  // A missing claim rejects a pod before any other check.
  PredicateChecker passing_;
};

}  // namespace

bool HasItsVolumes(const Cluster& cluster, const Pod& pod) {
  return std::ranges::all_of(ClaimsOf(cluster, pod), [&](const PodClaim& each) {
    return each.claim != nullptr &&
           (!each.claim->volume_name || VolumeOf(cluster.objects, *each.claim) != nullptr);
  });
}

void VerifyPlacements(Study& study, const FilterRegistry& filters, Findings& findings) {
  Snapshot& snapshot = study.snapshot();
  PlacementVerifier verifier(snapshot, study.scheduler().default_profile().filters, filters,
                             findings);
  for (const NodeId node : snapshot.nodes().ToVector()) verifier.VerifyNode(node);
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state != Pod::State::kElsewhere) continue;
    findings.CannotCheck(snapshot.cluster().NameOf(pod), "their nodes are not in the input");
  }
}

}  // namespace plimsoll
