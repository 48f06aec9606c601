#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/missing_controllers.h>

namespace plimsoll {

void WarnOfMissingControllers(const Snapshot& snapshot, const ScaleDownOptions& options,
                              Notes& notes) {
  if (!options.skip_nodes_with_custom_controller_pods || snapshot.cluster().groups.empty()) return;
  std::set<Kind> absent;
  for (const Kind kind : kWorkloadKinds) {
    if (snapshot.objects().OfKind(kind).empty()) absent.insert(kind);
  }
  std::vector<std::string> missed;
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    const Cohort& cohort = snapshot.dictionary()[id];
    const std::optional<Kind> kind = cohort.controller.kind;
    const auto is_bound = [&](PodId pod) { return static_cast<bool>(snapshot.pod(pod).node); };
    if (kind && absent.contains(*kind) && WorkloadOf(snapshot.cluster(), cohort) == nullptr &&
        std::ranges::any_of(snapshot.census().MembersOf(id), is_bound)) {
      absent.erase(*kind);
      missed.push_back(fmt::format("{}s", InfoOf(*kind).name));
    }
  }
  if (missed.empty()) return;
  notes.Warn(fmt::format(
      "The input has no {}, but it has pods that belong to them. Those pods block scale-down "
      "(ControllerNotFound). If the cluster has these controllers, add them to the dump.",
      ListOf(missed)));
}

}  // namespace plimsoll
