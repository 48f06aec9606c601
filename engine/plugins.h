#pragma once

#include <plimsoll/engine/deschedule/plugin.h>
#include <plimsoll/engine/scaledown/drain_rule.h>
#include <plimsoll/engine/scaleup/estimator.h>
#include <plimsoll/engine/scaleup/expander.h>
#include <plimsoll/engine/scheduler/scorer.h>
#include <plimsoll/predicates/filter.h>
#include <plimsoll/processors/admission/plugin.h>

namespace plimsoll {

// The extension points of one simulation. By default, the real components' own plugins.
struct Plugins {
  AdmissionRegistry admission = DefaultAdmissionPlugins();
  FilterRegistry filters = DefaultFilters();
  ScorerRegistry scorers = DefaultScorers();
  EstimatorFactory estimator = MakeBinpackingEstimator;
  DrainRuleRegistry drain_rules = DefaultDrainRules();
  CandidateOrder scale_down_order;
  ExpanderRegistry expanders = DefaultExpanders();
  DescheduleRegistry deschedule = DefaultDeschedulePlugins();
};

}  // namespace plimsoll
