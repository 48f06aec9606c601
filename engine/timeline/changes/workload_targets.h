#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/engine/timeline/planner.h>
#include <plimsoll/proto/workload.pb.h>

// What the changes to workloads have in common.
namespace plimsoll {

inline constexpr std::string_view kRestartedAtAnnotation = "kubectl.kubernetes.io/restartedAt";

struct Assignment {
  std::string_view workload;
  std::string_view value;
};

// "WORKLOAD=VALUE". `example` is a value, for the error.
Assignment SplitAssignment(std::string_view argument, std::string_view example);

// The number in "3x" or "0.5x"; absent if `value` does not end in x.
std::optional<double> ParseFactor(std::string_view value);

// Why a workload cannot take a change ("has no HPA"); empty if it can.
using Hindrance = std::function<std::string(const Object&)>;

// The workload that `text` names, which must be able to take the change; or for "all", every one
// that is able and that no other controls.
std::vector<ObjectKey> FindWorkloads(Snapshot& snapshot, std::string_view text,
                                     std::string_view default_namespace,
                                     const Hindrance& hindrance);

// These two are null if it has none.
const kube::HorizontalPodAutoscaler* HpaOf(const Snapshot& snapshot, const Object& workload);
const kube::VerticalPodAutoscaler* VpaOf(const Snapshot& snapshot, const Object& workload);

// Refuses a count past the limit on pods, and warns of one outside the workload's HPA's bounds.
void CheckReplicas(Snapshot& snapshot, const Object& workload, double replicas);

// A Hindrance: only some kinds roll their pods when their template changes.
std::string HindranceToRolling(const Object& workload);

}  // namespace plimsoll
