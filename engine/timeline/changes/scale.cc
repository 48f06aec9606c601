#include <cmath>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>

namespace plimsoll {

void ScaleWorkloads(ControlPlane& plane, std::string_view argument,
                    std::string_view default_namespace) {
  Snapshot& snapshot = plane.snapshot();
  const Assignment assignment = SplitAssignment(argument, "10");
  const bool to_maximum = Lowercase(assignment.value) == "max";
  const std::optional<double> factor = to_maximum ? std::nullopt : ParseFactor(assignment.value);
  const double count = ParseNumber(assignment.value).value_or(-1);
  if (!to_maximum && !factor && (count < 0 || count != std::floor(count))) {
    throw InputError(Quoted(assignment.value) +
                     " is not a count of replicas, a factor such as 3x, or max");
  }

  const auto hindrance = [&](const Object& workload) -> std::string {
    if (!HasReplicas(workload.key.kind)) return "has no replicas to set";
    return to_maximum && HpaOf(snapshot, workload) == nullptr ? "has no HorizontalPodAutoscaler"
                                                              : "";
  };
  for (const ObjectKey& key :
       FindWorkloads(snapshot, assignment.workload, default_namespace, hindrance)) {
    const Object& workload = *snapshot.objects().Find(key);
    double replicas = count;
    if (to_maximum) replicas = std::max(HpaOf(snapshot, workload)->spec().max_replicas(), 0);
    // Rounded up, but 1.1 x 10 is 11.
    if (factor)
      replicas = std::max(0.0, std::ceil((*factor * workload.Get<Workload>().replicas) - 1e-9));
    CheckReplicas(snapshot, workload, replicas);
    snapshot.SetReplicas(workload.key, static_cast<int>(replicas));
    plane.controllers().control().Touch(key);
  }
}

}  // namespace plimsoll
