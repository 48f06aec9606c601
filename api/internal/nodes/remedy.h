#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/engine/scaledown/removal_judge.h>

namespace plimsoll {

// A change that might lift a Blocker: as text for the user to paste, and as an edit to try it by.
struct Remedy {
  // What sort of change it is: "annotate" a "workload". A flag has its name for a noun.
  std::string_view verb;
  std::string_view noun;
  std::string text;
  std::function<void(Snapshot&, AutoscalerOptions&)> apply;

  // Of a setting: remedies with one subject are values of it, and the highest reach serves for all.
  std::string subject;
  double reach = 0;
  // Of a minimum, which must go further down to let several nodes go.
  std::function<Remedy(int nodes)> for_several;

  const std::string& Subject() const { return subject.empty() ? text : subject; }
};

struct RemedyContext {
  const ScaleDownView& view;
  const AutoscalerOptions& options;
  RemovalJudge& judge;
};

// The smallest first. For a blocker with a pod, and for one without.
std::vector<Remedy> PodRemedies(const RemedyContext& context, const Blocker& blocker);
std::vector<Remedy> NodeRemedies(const RemedyContext& context, NodeId node, const Blocker& blocker);

// One of the autoscaler's flags, with a new value.
Remedy SetFlag(std::string_view flag, const std::string& value, double reach = 0);

}  // namespace plimsoll
