#pragma once

#include <plimsoll/engine/deschedule/plugin.h>
#include <plimsoll/engine/scaledown/drain_rule.h>
#include <plimsoll/engine/scaleup/estimator.h>
#include <plimsoll/engine/scaleup/expander.h>
#include <plimsoll/engine/scheduler/scorer.h>
#include <plimsoll/predicates/filter.h>
#include <plimsoll/processors/admission/plugin.h>

#include "plimsoll/processors/podlist/pod_list_processor.h"

namespace plimsoll {

// The extension points of one simulation. By default, the real components' own plugins.
//
// A command may make several instances of a plugin, and on several threads at once. Each instance
// belongs to one snapshot and one thread. What a plugin throws ends the command.
struct Plugins {
  AdmissionRegistry admission = DefaultAdmissionPlugins();
  FilterRegistry filters = DefaultFilters();
  ScorerRegistry scorers = DefaultScorers();
  TieBreak tie_break;
  // These run after the autoscaler's own.
  std::vector<std::function<std::unique_ptr<PodListProcessor>()>> pod_list_processors;
  EstimatorFactory estimator = MakeBinpackingEstimator;
  DrainRuleRegistry drain_rules = DefaultDrainRules();
  CandidateOrder scale_down_order;
  ExpanderRegistry expanders = DefaultExpanders();
  DescheduleRegistry deschedule = DefaultDeschedulePlugins();
};

}  // namespace plimsoll
