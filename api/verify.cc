#include <plimsoll/api/api.h>
#include <plimsoll/api/internal/verify/findings.h>

namespace plimsoll {

Answer<results::Verify> Verify(Cluster cluster, const Request& request) {
  if (!request.changes.empty()) {
    throw InputError(Spelling(request.changes.front()), "verify looks at the cluster as it is");
  }
  Study study(std::move(cluster), request);
  Findings findings;
  VerifyPlacements(study, request.plugins.filters, findings);
  VerifyPending(study, findings);
  VerifyGroups(study, findings);
  return study.Finish(std::move(findings.result()));
}

}  // namespace plimsoll
