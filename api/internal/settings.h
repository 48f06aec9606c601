#pragma once

#include <vector>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/group_status.h>
#include <plimsoll/config/flags.h>
#include <plimsoll/engine/scaleup/expander.h>

namespace plimsoll {

// Each option from the user's settings; else from the autoscaler's own pod or Deployment, where
// what cannot be used is only a warning; else its default. `now` and the autoscaler's version are
// set in the result. Throws InputError.
Options ResolveOptions(Cluster& cluster, const std::vector<Setting>& settings);

// Reads those that --catalog names, if any, in place of the cluster's. Throws InputError.
void LoadCatalogs(const Options& options, Cluster& cluster);

// The groups in the autoscaler's status ConfigMap; warns if that is malformed.
std::vector<GroupStatus> ReportedGroups(Cluster& cluster, const AutoscalerOptions& options);

// Says what was assumed of the autoscaler, and which of its flags are not modelled.
void NoteAutoscalerSettings(const Options& options, Notes& notes);

// The priority expander's configuration, if it is in use; warns if that is missing or malformed.
GroupPriorities PrioritiesOf(const Cluster& cluster, const AutoscalerOptions& options,
                             Notes& notes);

// The default present is this long after the newest time in the input, so that an old dump gives
// the same answer tomorrow, and no pod is too young to count.
inline constexpr Duration kDumpAge = std::chrono::minutes(2);

}  // namespace plimsoll
