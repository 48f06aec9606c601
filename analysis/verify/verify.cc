#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/verify/findings.h>

namespace plimsoll {
namespace {

// Checks the predictions against what the real autoscalers reported.
void VerifyPools(AnalysisContext& context, Findings& findings) {
  const Snapshot& snapshot = context.snapshot();
  bool any_is_reported = false;
  for (const NodeGroup& pool : snapshot.cluster().groups) {
    const bool has_own_objects = pool.type == NodeGroup::Type::kNodePool;
    any_is_reported |= pool.reported || has_own_objects;
    if (!pool.reported && !has_own_objects && !pool.autoscaler.empty())
      findings.CannotCheck(pool.name,
                           "the input has no status of the autoscaler's for these groups");
  }
  if (!any_is_reported) return;
  for (const auto& autoscaler : context.plane().node_autoscalers()) {
    for (const auto& [pool, observed, predicted, node, pod] :
         autoscaler->Verify(context.present())) {
      if (observed.empty()) {
        findings.Agree();
        continue;
      }
      results::Verify::Disagreement& row = findings.Disagree(observed, predicted);
      if (pool) row.set_node_group(snapshot.group(pool).name);
      if (node) row.set_node(snapshot.cluster().NameOf(node));
      if (pod) row.set_pod(snapshot.cluster().NameOf(pod));
    }
  }
}

}  // namespace

results::Verify Verify(AnalysisContext& context) {
  Findings findings;
  VerifyPlacements(context, findings);
  VerifyPending(context, findings);
  VerifyPools(context, findings);
  return std::move(findings.result());
}

}  // namespace plimsoll
