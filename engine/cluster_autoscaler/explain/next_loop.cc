#include <algorithm>
#include <set>
#include <utility>

#include <plimsoll/engine/cluster_autoscaler/explain/explain.h>

namespace plimsoll {
namespace {

bool MayBeTiedToZone(const Dictionary& dictionary, const Cohort& cohort) {
  const auto names_zone = [&](const Selector& selector) {
    return std::ranges::any_of(selector.requirements, [&](const Requirement& each) {
      return dictionary[each.key].ends_with("/zone");
    });
  };
  const NodeSelection& selection = dictionary[cohort.shape->selection];
  return !cohort.claims.empty() || names_zone(selection.labels) ||
         std::ranges::any_of(selection.terms, names_zone);
}

// Tests the pods against a template from each kind of member, as `explain pods` does, which warns
// if the choice of member matters. A pod that fits one of them is taken off the list of pods that
// no group can help.
void JudgeByEveryMember(StaticAutoscaler& autoscaler, Present now, LoopReport& report) {
  const Snapshot& snapshot = autoscaler.snapshot();
  PodList pods;
  for (const LoopReport::NoScaleUp& each : report.no_scale_up) pods.push_back(each.pods.front());
  std::set<CohortId> seen;
  for (const GroupReport& group : report.groups) {
    for (const PodId pod : group.pods) {
      if (seen.insert(snapshot.pod(pod).cohort).second &&
          MayBeTiedToZone(snapshot.dictionary(), snapshot.cohort(pod))) {
        pods.push_back(pod);
      }
    }
  }
  // A pod of a node that is being drained would be judged with its original still in place.
  std::erase_if(pods, [&](PodId pod) { return !snapshot.pending_pods().Contains(pod); });

  const auto would_help = [](const PoolVerdict& each) {
    return !each.skipped && each.status.empty();
  };
  const std::vector<std::vector<PoolVerdict>> best = autoscaler.BestVerdicts(now, pods);
  std::set<PodId> helped;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (std::ranges::any_of(best[i], would_help)) helped.insert(pods[i]);
  }
  std::erase_if(report.no_scale_up, [&](const LoopReport::NoScaleUp& each) {
    return helped.contains(each.pods.front());
  });
}

}  // namespace

NextLoop ReportNextLoop(StaticAutoscaler& autoscaler, Present now) {
  const auto run = [&](std::size_t variant) {
    NextLoop loop{.variant = variant};
    loop.requests = autoscaler.ScaleUp(now, {.variant = variant, .report = &loop.report});
    return loop;
  };
  NextLoop loop = run(0);
  const std::size_t variants = autoscaler.CountTemplateVariants(now);
  if (variants == 1) return loop;
  for (std::size_t variant = 1;
       variant < variants && loop.report.outcome == LoopReport::Outcome::kNoOption; ++variant) {
    if (NextLoop other = run(variant); !other.requests.empty()) loop = std::move(other);
  }
  JudgeByEveryMember(autoscaler, now, loop.report);
  return loop;
}

}  // namespace plimsoll
