#pragma once

#include <memory>
#include <string>
#include <vector>

#include <plimsoll/engine/plugins.h>
#include <plimsoll/engine/scaleup/exclusions.h>
#include <plimsoll/engine/scaleup/growth_limits.h>
#include <plimsoll/engine/scaleup/similarity.h>

namespace plimsoll {

// Chooses which groups grow, and by how much, for the pods that need a new node.
class Orchestrator {
 public:
  // Throws InputError for an expander that `plugins` lacks.
  Orchestrator(const ExpanderInputs& inputs, PredicateChecker& checker, const Plugins& plugins);

  // Empty if no group can help. It leaves the snapshot as it was. `report` may be null.
  std::vector<Increase> ScaleUp(const PodList& pods, const Templates& templates,
                                const GrowthLimits& limits, LoopReport* report);

 private:
  struct NamedExpander {
    std::string name;
    std::unique_ptr<Expander> expander;
  };
  // A group that may grow, and the equivalence groups that fit a new node of it.
  struct Contender {
    NodeGroupId group;
    const NodeTemplate* node_template;
    std::vector<const PodList*> candidates;
  };

  std::vector<Contender> FindContenders(const std::vector<PodList>& pods,
                                        const Templates& templates, const GrowthLimits& limits);
  std::string Dissimilarity(const Contender& chosen, const Contender& other) const;
  // `chosen` first.
  std::vector<NodeGroupId> WithSimilar(const Contender& chosen,
                                       const std::vector<Contender>& contenders) const;
  const ScaleUpOption& Choose(const std::vector<ScaleUpOption>& options, LoopReport* report);
  void ReportCandidates(const std::vector<PodList>& pods, const std::vector<Contender>& contenders,
                        const Templates& templates, const GrowthLimits& limits, LoopReport& report);

  Snapshot& snapshot_;
  PredicateChecker& checker_;
  const AutoscalerOptions& options_;
  std::unique_ptr<Estimator> estimator_;
  std::vector<NamedExpander> expanders_;
  TemplateComparator comparator_;
  Exclusions exclusions_;
};

}  // namespace plimsoll
