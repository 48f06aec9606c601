#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/config/setting.h>
#include <plimsoll/engine/autoscaling/scale_down_info.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/planner.h>

namespace plimsoll {

// A change that might clear an UnremovableReason. `text` is for the user to paste, and `apply`
// makes the change in a trial.
struct Remedy {
  // The kind of change, such as "annotate" a "workload". For a flag, the noun is the flag's name.
  std::string_view verb;
  std::string_view noun;
  std::string text;
  std::function<void(Snapshot&, AutoscalerOptions&)> apply;

  // For a remedy that changes a setting, `subject` names the setting. Among remedies with the same
  // subject, the one with the highest `reach` does the work of all.
  std::string subject;
  double reach = 0;
  // For a remedy that lowers a minimum: returns one that lowers it enough for `nodes` nodes to go.
  std::function<Remedy(int nodes)> for_several;

  // For a flag: its new value, and its name in a summary if `text` is a platform's long command.
  std::optional<Setting> setting;
  std::string summary;
  // For a remedy that lowers the cluster's minimums: the new values of those flags.
  std::vector<Setting> totals;

  const std::string& Subject() const { return subject.empty() ? text : subject; }
};

struct RemedyContext {
  const ScaleDownView& view;
  const AutoscalerOptions& options;
  ScaleDownPlanner& planner;
};

// These return remedies with the smallest first. PodRemedies is for a reason that names a pod.
std::vector<Remedy> PodRemedies(const RemedyContext& context, const UnremovableReason& reason);
std::vector<Remedy> NodeRemedies(const RemedyContext& context, NodeId node,
                                 const UnremovableReason& reason);

// Rewrites the remedies that set a flag in the platform's terms, and drops those that it forbids.
void AdaptRemedies(Platform platform, std::vector<Remedy>& remedies);

// One of the autoscaler's flags, with a new value.
Remedy SetFlag(std::string_view flag, const std::string& value, double reach = 0);

}  // namespace plimsoll
